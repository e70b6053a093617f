#pragma once

#include <optional>
#include <string>
#include <vector>
#include "sim/explore/sweep.h"

namespace hopacsota::driver {

/// More than any machine can run, and small enough that adding a count of shards cannot overflow.
inline constexpr std::uint64_t most_runs = std::uint64_t{1} << 62U;

/// Which runs `check` is asked to make.
struct SweepPlan {
  sim::Sweep sweep(bool has_fault) const;
  /// The same for every shard of one sweep, however its flags were written.
  std::string description() const;
  sim::Seeds seeds() const;

  std::vector<sched::Policy> policies;
  std::optional<std::uint64_t> seed_count;
  std::optional<std::uint64_t> first_seed;
  std::uint64_t repeat = 1;
  bool is_exhaustive = false;
  sim::Exhaustive bounds;
  std::optional<double> seconds;
  sim::Shard shard;
  std::uint64_t jobs = 0;
};

}  // namespace hopacsota::driver
