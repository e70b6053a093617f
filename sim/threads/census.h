#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/threads/runner.h"

namespace hopacsota::sim {

/// What some runs have shown of a program's sites.
struct Census {
  struct Hold {
    threads::Site site;
    std::uint64_t free_arrivals;
    std::uint64_t visits;
  };

  explicit Census(std::span<const Observation* const> runs);

  /// Sorted. Plain accesses there touch nothing that another thread does.
  std::vector<threads::Site> private_sites;
  /// Where a thread may be held, the likeliest first.
  std::vector<Hold> holds;
  /// Steps at the other sites, in the run that had the most.
  std::uint64_t decisions = 0;
};

}  // namespace hopacsota::sim
