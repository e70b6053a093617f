#include "sim/explore/difference.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <dtl/dtl.hpp>
#include <unordered_map>
#include <vector>

#include "sim/subjects/subject.h"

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

/// Each with its line end, if it has one.
std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// How many bytes two texts have in common at their starts.
std::size_t common_size(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

std::size_t line_start(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

/// The name in a line such as `int name(...){` or `let name (...) : int =`.
std::string_view function_begun_by(std::string_view line) {
  const std::size_t parenthesis = line.find('(');
  if (parenthesis == std::string_view::npos || !(line.ends_with('=') || line.ends_with('{'))) return {};
  line = line.substr(0, line.substr(0, parenthesis).find_last_not_of(' ') + 1);
  const std::string_view name = line.substr(line.find_last_of(" *") + 1);
  const bool is_name = std::ranges::all_of(name, [](unsigned char sign) { return std::isalnum(sign) || sign == '_'; });
  // A statement such as `if (x){` has no word before the name.
  return is_name && name.size() < line.size() && line.find('=') == std::string_view::npos ? name : "";
}

/// A shortest list of lines to keep, remove and add.
class LineDiff {
 public:
  LineDiff(std::string_view expected, std::string_view observed) : expected_(expected) {
    const std::array lines = {lines_in(expected), lines_in(observed)};
    std::unordered_map<std::string_view, std::size_t> known;
    std::array<std::vector<std::size_t>, 2> numbers;
    for (const std::size_t side : {0, 1}) {
      for (const std::string_view line : lines[side])
        numbers[side].push_back(known.try_emplace(line, known.size()).first->second);
    }
    dtl::Diff<std::size_t> diff(numbers[0], numbers[1], true);
    diff.compose();
    std::array<std::size_t, 2> next = {};
    for (const auto& [number, step] : diff.getSes().getSequence()) {
      const char sign = step.type == dtl::SES_ADD ? '+' : step.type == dtl::SES_DELETE ? '-' : ' ';
      const std::size_t side = sign == '+' ? 1 : 0;
      const std::size_t offset =
          next[0] < lines[0].size() ? lines[0][next[0]].data() - expected.data() : expected.size();
      edits_.push_back({sign, lines[side].at(next[side]), next[0] + 1, next[1] + 1, offset});
      if (sign != '+') ++next[0];
      if (sign != '-') ++next[1];
    }
    for (std::vector<std::size_t>& side : numbers) std::ranges::sort(side);
    is_reordering_ = numbers[0] == numbers[1];
  }

  std::string summary() const {
    const auto removed = std::ranges::count(edits_, '-', &Edit::sign);
    const auto added = std::ranges::count(edits_, '+', &Edit::sign);
    if (is_reordering_) return fmt::format("the lines are the same but for their order ({} moved)", added);
    return fmt::format("{} {} ({} removed, {} added)", removed + added,
                       removed + added == 1 ? "line differs" : "lines differ", removed, added);
  }

  /// Long lines are shown from near `column`, in the first hunk.
  std::string hunks(std::size_t column) const {
    constexpr std::size_t most_lines = 30;
    std::string text;
    std::size_t count = 0;
    std::size_t index = 0;
    for (; index < edits_.size() && count < most_lines; ++index) {
      if (!is_near_a_change(index)) continue;
      if (index == 0 || !is_near_a_change(index - 1)) {
        if (count > 0) column = 0;
        text += heading(index);
      }
      const auto& [sign, line, old_number, new_number, offset] = edits_[index];
      const bool is_far = sign != ' ' && column > widest_line / 2 && column <= line.size();
      const std::string_view content = line.substr(0, line.find('\n'));
      text += fmt::format("{} {}\n", sign, shown(content, is_far ? column - widest_line / 4 : 0));
      if (content == line && sign != ' ') text += fmt::format("{} (no newline at the end)\n", sign);
      ++count;
    }
    const auto is_change = [](const Edit& edit) { return edit.sign != ' '; };
    const auto hidden = std::count_if(edits_.begin() + static_cast<std::ptrdiff_t>(index), edits_.end(), is_change);
    return hidden == 0 ? text : text + fmt::format("... and {} more\n", hidden);
  }

 private:
  struct Edit {
    char sign;
    std::string_view line;
    std::size_t old_number;
    std::size_t new_number;
    /// In the expected text.
    std::size_t offset;
  };

  bool is_near_a_change(std::size_t index) const {
    constexpr std::size_t context = 2;
    for (std::size_t near = index - std::min(index, context); near <= index + context && near < edits_.size(); ++near) {
      if (edits_[near].sign != ' ') return true;
    }
    return false;
  }

  std::string heading(std::size_t index) const {
    std::size_t change = index;
    while (edits_[change].sign == ' ') ++change;
    const std::string_view function = function_at(expected_, edits_[change].offset);
    return fmt::format("@@ -{} +{} @@{}{}\n", edits_[index].old_number, edits_[index].new_number,
                       function.empty() ? "" : " ", function);
  }

  std::string_view expected_;
  std::vector<Edit> edits_;
  bool is_reordering_ = false;
};

}  // namespace

std::string_view function_at(std::string_view text, std::size_t offset) {
  for (std::size_t start = line_start(text, offset);; start = line_start(text, start - 1)) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const bool is_inside = line.empty() || line[0] == ' ' || line[0] == '#' || (line == "}" && start + 1 >= offset);
    if (!is_inside) return function_begun_by(line);
    if (start == 0) return {};
  }
}

std::string first_difference(std::string_view part, Named<std::string> expected, Named<std::string> observed) {
  const std::string_view one = expected.value;
  if (one == observed.value) return {};
  const std::size_t common = common_size(one, observed.value);
  const std::string_view function = function_at(one, common);
  const LineDiff diff(one, observed.value);
  return fmt::format("the first difference is in the {}, at line {} (- {}, + {})\n{}{}{}\n{}", part,
                     std::ranges::count(one.substr(0, common), '\n') + 1, expected.name, observed.name, diff.summary(),
                     function.empty() ? "" : ", the first in ", function, diff.hunks(common - line_start(one, common)));
}

std::string summary_of_diff(std::string_view expected, std::string_view observed) {
  return LineDiff(expected, observed).summary();
}

std::optional<Divergence> divergence_of(const sched::Outcome& expected, const sched::Outcome& observed) {
  using sched::Outcome;
  if (expected.status != observed.status) return std::nullopt;
  for (const auto& [part, member] :
       {std::pair{"output", &Outcome::output}, {"prints", &Outcome::prints}, {"diagnostics", &Outcome::diagnostics}}) {
    const std::string& text = expected.*member;
    if (text != observed.*member)
      return Divergence{part, member, line_start(text, common_size(text, observed.*member))};
  }
  return std::nullopt;
}

std::string symptom_of(const sched::Outcome& expected, const sched::Outcome& observed) {
  const std::optional<Divergence> divergence = divergence_of(expected, observed);
  if (divergence && divergence->member != &sched::Outcome::diagnostics)
    return fmt::format("{} {}", divergence->part, divergence->offset);
  // Where a stall shows says little: it is at whichever of many waiters the merge comes to first.
  if (observed.status == internal_error) return observed.status;
  // An error's first two lines say what it is and where.
  const std::string_view diagnostics = observed.diagnostics;
  const std::size_t start = line_start(diagnostics, common_size(expected.diagnostics, diagnostics));
  return observed.status + excerpt(diagnostics.substr(start), "", 2);
}

std::string first_difference(Named<sched::Outcome> expected, Named<sched::Outcome> observed) {
  if (expected.value.status != observed.value.status) {
    constexpr std::size_t most_lines = 12;
    return fmt::format("the status is `{}` under {}, and `{}` under {}\n{}{}", expected.value.status, expected.name,
                       observed.value.status, observed.name, excerpt(expected.value.diagnostics, "- ", most_lines),
                       excerpt(observed.value.diagnostics, "+ ", most_lines));
  }
  const std::optional<Divergence> at = divergence_of(expected.value, observed.value);
  if (!at) return {};
  return first_difference(at->part, {expected.name, expected.value.*at->member},
                          {observed.name, observed.value.*at->member});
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
