#pragma once

#include <string>
#include <string_view>

#include "core/diagnostics/diagnostic.h"

namespace hopacsota::core {

/// The name that was most likely meant, among those offered. The order of the offers does not matter.
class Nearest {
 public:
  explicit Nearest(std::string_view written);

  void offer(std::string_view name);
  /// Adds a note, if a name was near enough.
  void suggest_in(Diagnostic& diagnostic) const;

 private:
  std::string_view written_;
  std::uint64_t letters_;
  std::string best_;
  std::size_t distance_ = SIZE_MAX;
};

}  // namespace hopacsota::core
