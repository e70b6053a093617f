#include "core/stdlib/stdlib.h"

#include <array>

namespace hopacsota::core::stdlib {

std::span<const File> files() {
  using std::string_view_literals::operator""sv;
  static constexpr std::array embedded = {
#include "stdlib_files.inc"
  };
  return embedded;
}

}  // namespace hopacsota::core::stdlib
