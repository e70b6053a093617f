#pragma once

#include <optional>

#include "core/package/package.h"

namespace hopacsota::core::package {

/// What a `package.spiproj` says. Its modules have no files yet, and its dependencies no positions.
struct PackageFile {
  Package package;
  std::string module_directory = ".";
  std::string package_directory = "..";
};

/// Gives nothing if it has added an error.
std::optional<PackageFile> parse_package_file(FileId file, std::string_view text, const BuildOptions& options,
                                              sched::Interner& names, std::vector<Diagnostic>& errors);

}  // namespace hopacsota::core::package
