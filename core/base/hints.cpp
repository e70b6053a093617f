#include "core/base/hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "sched/support/hash.h"

namespace hopacsota::core {
namespace {

std::string heading_for(std::string_view lines) {
  return fmt::format("{}1 {:016x}\n", Hints::mark, sched::hash_bytes(0, lines));
}

template <class Number>
Number take_hexadecimal(std::string_view& text) {
  Number number = 0;
  const std::size_t length = std::from_chars(text.data(), text.data() + text.size(), number, 16).ptr - text.data();
  text.remove_prefix(std::min(length + 1, text.size()));
  return number;
}

}  // namespace

Hints::Hints(std::string text) {
  const std::size_t start = text.find('\n') + 1;
  if (text.ends_with('\n') && text.starts_with(heading_for(std::string_view(text).substr(start))))
    lines_ = std::move(text.erase(0, start));
}

std::string Hints::text_of(std::vector<Line> lines) {
  std::ranges::sort(lines, {}, &Line::fingerprint);
  std::string text;
  for (auto line = lines.begin(); line != lines.end();) {
    Line merged = std::move(*line);
    while (++line != lines.end() && line->fingerprint == merged.fingerprint) {
      merged.urgency = std::max(merged.urgency, line->urgency);
      if (line->type != merged.type) merged.type.clear();
    }
    text +=
        fmt::format("{:016x} {:x} {}\n", merged.fingerprint, merged.urgency, merged.type.empty() ? "-" : merged.type);
  }
  return heading_for(text) + text;
}

std::optional<Hints::Line> Hints::find(std::uint64_t fingerprint) const {
  for (std::string_view rest = lines_; !rest.empty();) {
    const std::size_t middle = (rest.size() - 1) / 2;
    const std::size_t start = rest.substr(0, middle).rfind('\n') + 1;
    const std::size_t end = rest.find('\n', middle);
    std::string_view line = rest.substr(start, end - start);
    const auto found = take_hexadecimal<std::uint64_t>(line);
    if (found == fingerprint) {
      const auto urgency = take_hexadecimal<std::uint32_t>(line);
      return Line{found, urgency, std::string(line == "-" ? "" : line)};
    }
    rest = found < fingerprint ? rest.substr(end + 1) : rest.substr(0, start);
  }
  return std::nullopt;
}

}  // namespace hopacsota::core
