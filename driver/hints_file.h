#pragma once

#include <string>

#include "core/base/options.h"

namespace hopacsota::driver {

/// Empty if the file cannot be read, or is of another kind.
std::string read_hints(const std::string& path);

/// The options with the hints of their `hints_file`, if they name one.
core::BuildOptions with_hints(core::BuildOptions options);

/// Replaces a file of hints, unless the text is empty. Hints are never worth a failure, nor another file: it returns a
/// warning if it has not.
std::string save_hints(const std::string& path, const std::string& text);

}  // namespace hopacsota::driver
