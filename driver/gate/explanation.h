#pragma once

#include <string>

#include "driver/programs.h"
#include "driver/workloads.h"
#include "sim/explore/explain.h"

namespace hopacsota::driver {

struct ExplainRequest {
  sched::Policy policy = parse_policy("sim:0:2");
  Exploration exploration;
  sim::ExplainOptions options;
  /// Where to keep the outcomes if they differ; or empty.
  std::string outcomes_folder;
};

/// Throws `UsageError` unless there is exactly one.
Program sole_program(std::vector<Program> programs);

sim::Explanation explain(const Program& program, const ExplainRequest& request);

}  // namespace hopacsota::driver
