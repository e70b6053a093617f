#pragma once

#include <vector>

#include "sched/policy.h"

namespace hopacsota::policies {

/// For help texts and errors.
inline constexpr std::string_view accepted_spellings =
    "inline, dfs, bfs, random:SEED, tbb[:N], sim:SEED:N, pct:SEED:N, depart:SEED[:PHASE:DECISION-CHOICE...]";

/// The message names the spelling, says what is wrong with it, and lists what is accepted.
class BadSpelling : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Throws `BadSpelling`.
sched::Policy parse(std::string_view spelling);

/// Spellings with commas between them. Throws `BadSpelling`.
std::vector<sched::Policy> parse_list(std::string_view spellings);

}  // namespace hopacsota::policies
