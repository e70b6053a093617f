#pragma once

#include <string>
#include <string_view>

#include "core/base/options.h"

namespace hopacsota::driver {

/// For a build that ended with this status: a line that names another dialect in which its front end passes, or
/// nothing.
std::string dialect_hint(core::BuildOptions options, std::string_view status);

}  // namespace hopacsota::driver
