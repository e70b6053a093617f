#pragma once

#include <string>
#include <string_view>

namespace hopacsota::sim {

/// In lower case.
std::string sha256_hex(std::string_view bytes);

}  // namespace hopacsota::sim
