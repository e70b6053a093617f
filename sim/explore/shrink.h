#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "policies/depart.h"
#include "sim/explore/explain.h"

namespace hopacsota::sim {

struct Shrunk {
  std::vector<policies::Departure> departures;
  /// Whether every schedule with fewer was tried.
  bool is_fewest = false;
  std::uint64_t tries = 0;
};

struct ShrinkTask {
  /// Builds once under the policy, and says whether that goes wrong. It is called from two threads; events may be null.
  std::function<bool(const sched::Policy&, sched::EventConsumer*)> fails;
  /// Asked before each try.
  std::function<bool()> must_stop;
  std::uint64_t seed = 0;
  std::function<void(const ShrinkProgress&)> watch = nullptr;
};

/// A schedule with few departures that fails, given the timeline of one that does. There is none only if simulated
/// workers cannot be made to fail in its way.
std::optional<Shrunk> shrink(const Timeline& failing, const ShrinkTask& task);

}  // namespace hopacsota::sim
