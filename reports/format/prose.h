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

}  // namespace hopacsota::reports
