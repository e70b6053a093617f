#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/threads/experiment.h"

namespace hopacsota::sim {

/// A moment at which one thread gives the turn to another.
struct Handover {
  std::uint32_t thread;
  std::uint32_t next;
  /// Of all threads together.
  std::uint64_t steps;
  /// `write`, `lock`, ...: what the thread was about to do, or could not go on from.
  std::string operation;
  std::string place;
  bool is_forced;
};

/// A detailed run, in words.
struct Story {
  Story() = default;
  Story(const Experiment& experiment, const Observation& run, std::string_view name);

  /// What went wrong, if anything did, in whole lines.
  std::string detail;
  std::vector<Handover> departures;
  /// Every switch, departures included.
  std::vector<Handover> switches;
  std::uint64_t steps = 0;
};

}  // namespace hopacsota::sim
