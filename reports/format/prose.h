#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "reports/format/table.h"

namespace hopacsota::reports {

/// `1 body`, `1,200 bodies`.
inline std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return grouped(count).append(" ").append(count == 1 ? one : many);
}

inline std::string counted(std::uint64_t count, std::string_view noun) {
  return counted(count, noun, std::string(noun) + 's');
}

/// Each line of the text, made printable, after a margin.
inline std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(margin).append(printable(line)).push_back('\n');
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

/// The columns that prose is to fit.
inline constexpr std::size_t page_width = 100;

/// Each line of the text, made printable. What is too wide goes on below, further in.
inline std::string wrapped(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string line = printable(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    const std::string margin(std::min<std::size_t>(line.find_first_not_of(' '), 8) + 4, ' ');
    const std::string first = broken(line, page_width).front();
    lines += first + '\n';
    const std::size_t rest = line.find_first_not_of(' ', first.size());
    if (rest == std::string::npos) continue;
    for (const std::string& piece : broken(line.substr(rest), page_width - margin.size()))
      lines += margin + piece + '\n';
  }
  return lines;
}

}  // namespace hopacsota::reports
