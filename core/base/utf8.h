#pragma once

#include <cstddef>
#include <string_view>

namespace hopacsota::core {

/// The offset of the first byte that is not UTF-8, or `npos`.
std::size_t first_invalid_utf8(std::string_view text);

}  // namespace hopacsota::core
