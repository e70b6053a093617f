#include "sim/explore/golden.h"

#include <algorithm>
#include "os/files.h"

namespace hopacsota::sim {

std::string as_built(std::string_view golden, std::string_view built) {
  if (os::without_byte_order_mark(built) == built) golden = os::without_byte_order_mark(golden);
  std::string text;
  while (!golden.empty()) {
    const std::string_view rest = built.substr(std::min(text.size(), built.size()));
    const std::string_view wanted = rest.substr(0, rest.find('\n'));
    // What the two have in common may hold carriage returns of the build's own.
    const std::size_t common = std::ranges::mismatch(golden, wanted).in1 - golden.begin();
    const std::size_t end = std::min(golden.find_first_of("\r\n", common), golden.size());
    const bool is_padded = common == wanted.size() && golden.find_first_not_of(" \t", common) >= end;
    const std::string_view line = golden.substr(0, is_padded ? common : end);
    text += line;
    const bool is_past_end = rest.empty() && line.empty();
    if (!is_past_end && (end < golden.size() || wanted.size() < rest.size())) text += '\n';
    golden.remove_prefix(std::min(end + (golden.substr(end).starts_with("\r\n") ? 2 : 1), golden.size()));
  }
  return text;
}

}  // namespace hopacsota::sim
