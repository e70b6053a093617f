#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "sim/threads/census.h"
#include "sim/threads/runner.h"
#include "sim/threads/schedule.h"

namespace hopacsota::sim {

enum class ThreadFault : std::uint8_t { crash, deadlock, livelock, differs, unrepeatable };
inline constexpr std::array<std::string_view, 5> thread_fault_names = {"crash", "deadlock", "livelock", "differs",
                                                                       "unrepeatable"};

/// What counts as a failure.
struct Standard {
  /// For the canonical schedule. The others get a hundred times what it took, unless this was given.
  static constexpr std::uint64_t usual_most_steps = 100'000'000;

  bool compares_output = true;
  std::optional<int> exit_code = std::nullopt;
  std::optional<std::uint64_t> most_steps = std::nullopt;
};

/// One command, with the runs from which its other schedules follow. Any number of threads may use it.
class Experiment {
 public:
  enum class Detail : std::uint8_t { none, turns, options };

  /// Runs the canonical schedule.
  Experiment(ThreadedCommand command, Standard standard);

  const Runner& runner() const { return runner_; }
  const Observation& canonical() const { return canonical_; }
  /// From the canonical run alone.
  const Census& first_census() const { return first_census_; }
  /// From that and the census runs, which it makes if need be.
  const Census& census() const;

  /// The run of the canonical or a census schedule is made once, and remembered.
  Observation first_run(const ThreadSchedule& schedule) const;
  Observation run(const ThreadSchedule& schedule, Detail detail = Detail::none) const;
  [[noreturn]] void become(const ThreadSchedule& schedule) const;

  std::optional<ThreadFault> fault_in(const Observation& run) const;
  /// From the canonical run, or from the exit code that is expected; in whole lines, or empty.
  std::string difference_in(const Observation& run, std::string_view name) const;

 private:
  RunOrder order_for(const ThreadSchedule& schedule, Detail detail) const;
  const Observation& census_run(std::uint64_t number) const;

  Runner runner_;
  Standard standard_;
  Observation canonical_;
  Census first_census_;
  mutable std::array<std::optional<Observation>, ThreadSchedule::census_runs> census_runs_;
  mutable std::optional<Census> census_;
  mutable std::recursive_mutex mutex_;
};

}  // namespace hopacsota::sim
