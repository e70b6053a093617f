#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "sim/threads/experiment.h"

namespace hopacsota::sim {

struct ShrunkThreads {
  ThreadSchedule schedule;
  /// Whether every schedule with fewer departures was tried.
  bool is_fewest = false;
  std::uint64_t tries = 0;
};

/// A schedule with few departures from the canonical one that fails as the detailed run does. There is none if the
/// run's own departures do not.
std::optional<ShrunkThreads> shrink_threads(const Experiment& experiment, const Observation& failing,
                                            const std::function<bool()>& must_stop);

}  // namespace hopacsota::sim
