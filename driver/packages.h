#pragma once

#include <string>

#include "cli/flags.h"
#include "core/generate/generate.h"

namespace hopacsota::cli {

inline constexpr std::uint64_t most_modules = 1'000'000;

/// Declares the flags for all of a recipe but its shape and its size.
void declare_recipe(Flags& flags, core::generate::Recipe& recipe);

/// Throws `UsageError`.
core::generate::Shape parse_shape(std::string_view text);
std::string shape_spellings();

/// Writes a package and returns the path of its entry. It replaces an earlier generated package, and throws
/// `UsageError` before it would replace any other file.
std::string write_package(const core::generate::Recipe& recipe, const std::string& folder);

}  // namespace hopacsota::cli
