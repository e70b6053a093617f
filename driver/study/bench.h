#pragma once

#include <optional>
#include <string>
#include <vector>
#include "driver/programs.h"
#include "sim/bench/comparison.h"

namespace hopacsota::driver {

inline constexpr double longest_timeout = 1e6;

/// Side A is the baseline, and B is this program.
struct BenchRequest {
  sched::Policy policy = parse_policy("tbb");
  std::optional<sched::Policy> baseline_policy;
  /// What A is, if it is not this program too.
  std::string binary;
  std::string command;

  sim::Rounds rounds;
  bool is_warm = false;
  std::string phase;
  double timeout = 120;
  std::optional<double> most_ratio;
};

/// Throws `UsageError`.
sim::Bench run_bench(const std::vector<Program>& programs, const BenchRequest& request);

}  // namespace hopacsota::driver
