#pragma once

#include <string>
#include <vector>

#include "driver/settings.h"

namespace hopacsota::driver {

/// Whether it is a folder or a `package.spiproj`, which stand for all the programs below them.
bool names_a_folder(const std::string& path);

struct Mains {
  /// In the order of their paths.
  std::vector<std::string> modules;
  /// Files with a `main` that no package lists, so that nothing can build them.
  std::vector<std::string> unlisted;
};

/// The modules that define `main`. It enters no hidden folder and no link to one. Throws `UsageError` if there is none.
Mains mains_below(const std::string& path, const Settings& settings);

}  // namespace hopacsota::driver
