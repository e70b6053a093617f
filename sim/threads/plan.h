#pragma once

#include <cstdint>
#include <vector>

#include "sim/threads/experiment.h"

namespace hopacsota::sim {

/// Which schedule comes at each place of a sweep.
struct ThreadPlan {
  /// From 0, which is the canonical schedule.
  ThreadSchedule at(std::uint64_t index, const Experiment& experiment) const;

  /// They take turns, in this order.
  std::vector<threads::Strategy> rotation = {threads::Strategy::hold, threads::Strategy::pos, threads::Strategy::hold,
                                             threads::Strategy::pct,  threads::Strategy::pos, threads::Strategy::walk};
  std::uint64_t first_seed = 0;
};

}  // namespace hopacsota::sim
