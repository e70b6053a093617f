#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/explore/sweep.h"
#include "sim/explore/verdict.h"
#include "sim/subjects/subject.h"

namespace hopacsota::sim {

/// Something to put through the gate. Its functions are called from any thread.
struct Program {
  std::string name;
  /// Called once, so it can do the work that all runs share. What it gives is dropped after the program's last run.
  std::function<Subject()> prepare;
  std::string entry = {};
  /// Says how the outcome under `inline` falls short, if it does.
  std::function<std::optional<std::string>(const sched::Outcome&)> judge = nullptr;
  /// A command that fails in the same way. It is also asked in advance, in case a build ends the process.
  std::function<std::string(const Failure&)> reproduce = nullptr;
  /// Called once, after `prepare`: all that is being checked, such as its sources. Shards merge only if theirs agree.
  std::function<std::string()> inputs = nullptr;
};

struct Progress {
  std::size_t programs_done = 0;
  std::uint64_t runs = 0;
  std::uint64_t failures = 0;
  /// The index of the program whose run ended last.
  std::size_t program = 0;
};

/// Builds each program under `inline` and under every policy of the sweep, and compares whole outcomes. But for times,
/// real threads and a sweep that is cut short, the result is the same for any number of jobs.
///
/// An exception that leaves a workload is its outcome, and under `inline` a failure too, whatever `judge` would say.
/// A `std::runtime_error` from `prepare` or `judge` ends the sweep and passes through, and so do
/// `sched::NoSuchSchedule` and `std::bad_alloc`, unless the sweep has been interrupted.
/// Calls of `watch` never overlap. Throws `std::invalid_argument` for a sweep that makes no sense.
///
/// If a build crashes, aborts or hangs, its schedule is named on stderr before the process ends.
GateResult run_gate(const std::vector<Program>& programs, const Sweep& sweep = {},
                    const std::function<void(const Progress&)>& watch = nullptr);

/// The same for one subject, such as a workload.
GateResult run_gate(const Subject& subject, const Sweep& sweep = {});

}  // namespace hopacsota::sim
