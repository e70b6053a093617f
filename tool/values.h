#pragma once

// Settings as users write them, in flags and files.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sched/policy.h"

namespace hopacsota::tool {

/// The user asked for something that cannot be done. The message says what is accepted.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// These throw `UsageError`.
/// Decimal, whatever its leading zeros.
std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);
/// Finite and not negative.
double parse_real(std::string_view text);
/// The position of the text among the choices.
std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices);
/// The items between commas, without the spaces around them.
std::vector<std::string> parse_list(std::string_view text);
/// Such a list of counts, each from 1.
std::vector<std::size_t> parse_counts(std::string_view text, std::uint64_t most);
/// A time in seconds, or a number with `s`, `m` or `h` after it.
double parse_seconds(std::string_view text);
sched::Policy parse_policy(std::string_view spelling);
std::vector<sched::Policy> parse_policies(std::string_view spellings);

/// The text as one word of a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);
std::string shell_words(const std::vector<std::string>& words);
/// This program as it was called, quoted for a shell.
std::string own_command();

}  // namespace hopacsota::tool
