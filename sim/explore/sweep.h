#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sched/policy.h"

namespace hopacsota::sim {

/// Runs of one sort, in order. A program's first failure in a series ends that series.
struct Series {
  std::uint64_t length = 1;
  std::function<sched::Policy(std::uint64_t index)> policy;
  /// The runs whose index is a multiple of this are made twice, if their policy is repeatable. It is 1 or more.
  std::uint64_t twice_every = 8;
  /// No failure ends it.
  bool keeps_going = false;
  /// What its runs are called together, in the table of policies. Without it, each goes by its spelling.
  std::string family = {};
};

/// One policy, several times.
Series repeated(sched::Policy policy, std::uint64_t times = 1);

struct Seeds {
  std::uint64_t first = 0;
  std::uint64_t count = 10;
};

/// `random`, `sim` and `pct` over the seeds.
std::vector<Series> seeded_series(Seeds seeds);
/// Those, `dfs`, `bfs`, and `tbb` at 1, 2, 4 and 8 threads, `repeat` times each.
std::vector<Series> usual_series(Seeds seeds = {}, std::uint64_t repeat = 1);

/// A search through every schedule.
struct Exhaustive {
  std::uint64_t preemptions = 2;
  std::uint64_t most_schedules = 100'000;
};

/// The `number`th of `count` equal parts of a sweep, from 1.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

/// What the gate tries on each program, besides `inline`.
struct Sweep {
  std::vector<Series> series = usual_series();
  std::optional<Exhaustive> exhaustive = std::nullopt;
  Shard shard = {};
  /// Builds at a time; 0 is one for each core.
  std::size_t jobs = 0;
  /// No run starts after this many seconds, which the programs share evenly, once each has had one run.
  std::optional<double> seconds = std::nullopt;
  /// No run starts once this says so. It is asked from any thread.
  std::function<bool()> is_interrupted = nullptr;
  /// Fills `Verdict::policies`, for which every run is watched.
  bool tabulates_policies = false;
  /// A build that takes this many seconds, above 0, has hung, and is aborted with the process. Without it `inline` has
  /// ten minutes, and any other schedule one minute, or 100 times what `inline` took.
  std::optional<double> timeout = std::nullopt;
};

}  // namespace hopacsota::sim
