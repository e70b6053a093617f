#pragma once

#include <string>

#include "driver/settings.h"
#include "driver/study/generate.h"

namespace hopacsota::driver {

inline constexpr std::uint64_t most_modules = 1'000'000;

/// Throws `UsageError`.
generate::Shape parse_shape(std::string_view text);
std::string shape_spellings();

/// Writes a package and returns the path of its entry. It replaces an earlier generated package, and throws
/// `UsageError` before it would replace any other file.
std::string write_package(const generate::Recipe& recipe, const std::string& folder);

}  // namespace hopacsota::driver
