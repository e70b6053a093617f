#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "sched/execute.h"
#include "sim/graph/whole_build.h"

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

struct CaptureOptions {
  sched::Policy policy = {};
  Unit unit = Unit::steps;
  /// Times are those of the build that did the least work, among this many.
  std::size_t repeat = 1;
  /// Their steps are not counted, for a workload whose phases do not all mean the same by a step.
  std::vector<std::string> stepless_phases = {};
  /// Fills `TaskGraph::keys`.
  bool wants_keys = false;
  /// As `stepless_phases`, for the bodies of these kinds and those below them.
  std::vector<std::string> stepless_kinds = {};
  /// If there are any, `TaskGraph::whole_build` is filled, with the stepless phases and kinds too.
  std::optional<Weights> weights = {};
  /// Asked after the build.
  std::function<SerialWork(const sched::Execution&)> serial_work = nullptr;
};

/// Runs a build, and takes its graph from the engine's events.
Capture capture(const sched::Workload& workload, const CaptureOptions& options = {});

}  // namespace hopacsota::sim
