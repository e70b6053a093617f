#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>

#include "policies/parse.h"
#include "tool/values.h"

namespace hopacsota::tool {
namespace {

template <class Number>
bool read_whole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

template <class Result>
Result read_spelling(Result (*parse)(std::string_view), std::string_view text) {
  try {
    return parse(text);
  } catch (const policies::BadSpelling& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  if (read_whole(text, number) && least <= number && number <= most) return number;
  throw UsageError(fmt::format("`{}` is not a whole number from {} to {}", text, least, most));
}

double parse_real(std::string_view text) {
  double number = 0;
  if (read_whole(text, number) && std::isfinite(number) && number >= 0) return number;
  throw UsageError(fmt::format("`{}` is not a number that is 0 or more, such as 0.5", text));
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, text);
  if (found == choices.end()) throw UsageError(fmt::format("`{}` is not one of: {}", text, fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::vector<std::string> parse_list(std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string& item = items.emplace_back(text.substr(start, end - start));
    item.erase(item.find_last_not_of(' ') + 1).erase(0, item.find_first_not_of(' '));
    if (item.empty()) throw UsageError(fmt::format("the list `{}` has an empty item", text));
    start = end + 1;
  }
  return items;
}

std::vector<std::size_t> parse_counts(std::string_view text, std::uint64_t most) {
  std::vector<std::size_t> counts;
  for (const std::string& item : parse_list(text)) counts.push_back(parse_count(item, 1, most));
  return counts;
}

double parse_seconds(std::string_view text) {
  const double unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
  try {
    const double seconds = parse_real(text.substr(0, text.size() - (unit > 1 || text.ends_with('s') ? 1 : 0))) * unit;
    if (seconds > 0) return seconds;
  } catch (const UsageError&) {
  }
  throw UsageError(fmt::format("`{}` is not a time above 0, such as 90, 30s, 10m or 2h", text));
}

sched::Policy parse_policy(std::string_view spelling) { return read_spelling(policies::parse, spelling); }

std::vector<sched::Policy> parse_policies(std::string_view spellings) {
  return read_spelling(policies::parse_list, spellings);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char& character : text) word += character == '\'' ? "'\\''" : std::string_view(&character, 1);
  return word += '\'';
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : " ").append(shell_word(word));
  return text;
}

std::string own_command() { return shell_word(program_invocation_name); }

}  // namespace hopacsota::tool
