#include "sim/explore/difference.h"

#include <fmt/core.h>

#include <algorithm>

namespace hopacsota::sim {
namespace {

constexpr std::size_t widest_line = 200;

/// A line from a byte on, with what a terminal would hide spelled out.
std::string shown(std::string_view line, std::size_t from) {
  const auto character_at = [&](std::size_t offset) {
    offset = std::min(offset, line.size());
    while (offset < line.size() && (line[offset] & 0xC0) == 0x80) ++offset;
    return offset;
  };
  const std::size_t begin = character_at(from);
  const std::size_t end = character_at(from + widest_line);
  std::string text = begin > 0 ? "..." : "";
  for (const char byte : line.substr(begin, end - begin)) {
    if (byte == '\r' || byte == '\t') {
      text += byte == '\r' ? "\\r" : "\\t";
    } else {
      text += byte >= 0 && byte < ' ' ? fmt::format("\\x{:02x}", static_cast<int>(byte)) : std::string(1, byte);
    }
  }
  return end < line.size() ? text + "..." : text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string side(std::string_view rest, char sign, std::size_t column) {
  constexpr std::size_t most_lines = 3;
  if (rest.empty()) return fmt::format("{} (the text has ended)\n", sign);
  const bool ends_line = rest.ends_with('\n');
  std::string text;
  for (std::size_t count = 0; count < most_lines && !rest.empty(); ++count) {
    const std::size_t from = count == 0 && column > widest_line / 2 ? column - widest_line / 4 : 0;
    text += fmt::format("{} {}\n", sign, shown(take_line(rest), from));
  }
  return rest.empty() && !ends_line ? text + fmt::format("{} (no newline at the end)\n", sign) : text;
}

}  // namespace

std::string first_difference(std::string_view part, Named<std::string> expected, Named<std::string> observed) {
  const std::string_view one = expected.value;
  const std::string_view other = observed.value;
  if (one == other) return {};
  const std::string_view common = one.substr(0, std::ranges::mismatch(one, other).in1 - one.begin());
  const std::size_t line_start = common.rfind('\n') + 1;
  const std::size_t column = common.size() - line_start;
  return fmt::format("the first difference is in the {}, at line {} (- {}, + {})\n{}{}", part,
                     std::ranges::count(common, '\n') + 1, expected.name, observed.name,
                     side(one.substr(line_start), '-', column), side(other.substr(line_start), '+', column));
}

std::string first_difference(Named<sched::Outcome> expected, Named<sched::Outcome> observed) {
  using sched::Outcome;
  if (expected.value.status != observed.value.status) {
    constexpr std::size_t most_lines = 12;
    return fmt::format("the status is `{}` under {}, and `{}` under {}\n{}{}", expected.value.status, expected.name,
                       observed.value.status, observed.name, excerpt(expected.value.diagnostics, "- ", most_lines),
                       excerpt(observed.value.diagnostics, "+ ", most_lines));
  }
  for (const auto& [part, member] :
       {std::pair{"output", &Outcome::output}, {"prints", &Outcome::prints}, {"diagnostics", &Outcome::diagnostics}}) {
    std::string text =
        first_difference(part, {expected.name, expected.value.*member}, {observed.name, observed.value.*member});
    if (!text.empty()) return text;
  }
  return {};
}

std::string excerpt(std::string_view text, std::string_view prefix, std::size_t most_lines) {
  std::string lines;
  for (std::size_t count = 0; !text.empty(); ++count) {
    if (count == most_lines) return lines + fmt::format("{}...\n", prefix);
    lines += fmt::format("{}{}\n", prefix, shown(take_line(text), 0));
  }
  return lines;
}

}  // namespace hopacsota::sim
