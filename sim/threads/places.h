#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/threads/runner.h"

namespace hopacsota::sim {

/// The source lines of the sites in one detailed run, by `eu-addr2line`. That of binutils 2.40 gives a header's lines
/// under the name of the file that includes it.
class Places {
 public:
  explicit Places(const Observation& run);

  /// `file:line` of the innermost frame in the program's own source. Without one, a module and an offset, or nothing.
  std::string of(std::span<const threads::Site> frames) const;

 private:
  void look_up(const std::string& module, const std::vector<threads::Site>& sites);

  std::map<std::uint16_t, std::string> modules_;
  std::map<threads::Site, std::string> lines_;
};

}  // namespace hopacsota::sim
