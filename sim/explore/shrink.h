#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "policies/depart.h"
#include "sim/subjects/timeline.h"

namespace hopacsota::sim {

struct Shrunk {
  std::vector<policies::Departure> departures;
  /// Whether every schedule with fewer was tried.
  bool is_fewest = false;
  std::uint64_t tries = 0;
};

struct ShrinkTask {
  /// Builds once under the policy, and says whether that goes wrong.
  std::function<bool(const sched::Policy&)> fails;
  /// Asked before each try.
  std::function<bool()> must_stop;
  std::uint64_t seed = 0;
};

/// A schedule with few departures that fails, given the timeline of one that does. There is none only if simulated
/// workers cannot be made to fail in its way.
std::optional<Shrunk> shrink(const Timeline& failing, const ShrinkTask& task);

}  // namespace hopacsota::sim
