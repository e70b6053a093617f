#pragma once

#include <cstdint>

#include "sched/execute.h"
#include "sim/graph/graph.h"

namespace hopacsota::sim {

enum class Unit : std::uint8_t {
  /// What bodies pass to `Body::spend`. The graph is the same on every machine and under every policy.
  steps,
  /// Measured. The time that the workload spends outside the engine becomes stages of one body each.
  nanoseconds,
};

struct Capture {
  sched::Execution execution;
  /// The bodies that the merge expanded, in canonical order, with a stage for each phase that costs anything.
  /// It is empty unless the outcome's status is `ok`.
  TaskGraph graph;
};

/// Runs a build, and takes its graph from the engine's events.
Capture capture(const sched::Workload& workload, const sched::Policy& policy = {}, Unit unit = Unit::steps);

/// The same; but times are those of the build that did the least work, among `repeat`.
Capture capture_fastest(const sched::Workload& workload, const sched::Policy& policy, Unit unit, std::size_t repeat);

}  // namespace hopacsota::sim
