#pragma once

#include <string>
#include <string_view>

namespace hopacsota::tool {

/// The commit that this program was built from; `unknown` if the source was no git checkout.
std::string_view commit();

/// `hopacsota 0.1.0 (commit 1a2b3c4d5e6f)`.
std::string version_line();

}  // namespace hopacsota::tool
