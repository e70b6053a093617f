#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/gate/acceptance.h"
#include "driver/gate/gate_programs.h"

namespace hopacsota::driver {

struct CheckRequest {
  Selection selection;
  std::vector<std::string> patterns;
  Exploration exploration;
  Demands demands;
};

struct Checked {
  sim::GateResult result;
  /// What `Demands::accepts` has changed, in whole lines.
  std::string accepted;
};

/// The gate on Spiral programs.
Checked check_programs(const CheckRequest& request, const tool::Check& check);

}  // namespace hopacsota::driver
