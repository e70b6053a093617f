#pragma once

// A step means something else in each kind of body, and some of a build's work is in no body. Weights bring all of it
// to one unit, so that the graph of a whole build is the same on every machine and under every policy.

#include <string>
#include <vector>

#include "sim/graph/graph.h"

namespace hopacsota::sim {

struct Weights {
  /// A kind that has no row takes the one named so, and the name of its stage as its phase.
  static constexpr std::string_view other = "other";
  /// The row of the merge, whose bodies and references are those that it walks.
  static constexpr std::string_view merge = "merge";

  std::vector<Weight> rows;
  std::string unit = "instructions";
  /// As in `TaskGraph`.
  Cost units_per_step = 1;
};

/// What a workload does on one thread outside the engine's runs, in order.
struct SerialWork {
  std::vector<Count> before = {};
  std::vector<Count> after = {};
};

/// The graph with its steps weighed, a stage for each piece of serial work, and in each other stage a body for the
/// merge, which trails the others in the order that it closes them. The bodies must be in canonical order.
TaskGraph whole_build_of(const TaskGraph& steps, const Weights& weights, const SerialWork& serial);

/// A graph of measured times is whole as it is, but for the phases of its origins.
TaskGraph with_phases(TaskGraph times, const Weights& weights);

}  // namespace hopacsota::sim
