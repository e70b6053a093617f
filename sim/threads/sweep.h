#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/explore/gate.h"
#include "sim/threads/plan.h"
#include "sim/threads/story.h"

namespace hopacsota::sim {

struct ThreadSweep {
  ThreadPlan plan;
  /// Schedules after the canonical one.
  std::uint64_t seeds = 1'000;
  /// In place of all those.
  std::optional<ThreadSchedule> only = std::nullopt;
  bool keeps_going = false;
  /// Shrinks the first failure.
  bool explains = false;
  /// Tells the story of the last schedule even if it passes.
  bool wants_story = false;
  /// For its shard, jobs, time and interrupts.
  Sweep limits = {};
  /// The command that runs one schedule again.
  std::function<std::string(const std::string& schedule)> reproduce;
};

struct ThreadFailure {
  ThreadFault cause;
  std::string schedule;
  /// Its place in the sweep, from 1.
  std::uint64_t run;
  /// Whole lines.
  std::string detail;
  std::string reproduce;
};

struct ThreadExplanation {
  std::string schedule;
  std::string reproduce;
  bool is_fewest;
  std::uint64_t tries;
};

struct ThreadsResult {
  /// The one program's runs, as the gate counts them.
  GateResult gate;
  std::vector<ThreadFailure> failures;
  bool is_instrumented = false;
  std::size_t threads = 0;
  std::uint32_t cores = 0;
  int exit_code = 0;
  bool is_exit_code_given = false;
  bool has_random_addresses = false;
  /// Why it has not passed although nothing failed.
  std::string unchecked;

  std::optional<ThreadExplanation> explanation;
  /// Of the explained schedule, or else of the first failure, or else of the one that was asked for or the canonical.
  Story story;

  bool passed() const { return failures.empty() && unchecked.empty(); }
};

/// Throws `os::Error` and `sched::NoSuchSchedule`.
ThreadsResult sweep_threads(const Experiment& experiment, const ThreadSweep& sweep,
                            const std::function<void(const Progress&)>& watch);

}  // namespace hopacsota::sim
