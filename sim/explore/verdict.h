#pragma once

// What the gate found.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

#include "sched/execute.h"
#include "sim/explore/sweep.h"
#include "sim/subjects/queue_figures.h"

namespace hopacsota::sim {

struct Failure {
  enum class Cause : std::uint8_t {
    /// The outcome is not that of `inline`.
    differs,
    /// The same seed, or `inline` itself, gave another outcome or schedule when it ran again.
    unrepeatable,
    /// The outcome under `inline` is not the expected one, or is an exception.
    unexpected,
    /// The build under `inline` ended in an internal error.
    internal_error,
  };
  Cause cause = Cause::differs;
  std::string policy;
  /// Which run of its series it was, from 1.
  std::uint64_t attempt = 1;
  /// Whole lines.
  std::string detail;
  /// A command, if the program knows one.
  std::string reproduce = {};
  /// One line, where the cause would not say what went wrong.
  std::string summary = {};
  /// The outcomes that the detail speaks of, by name. A report does not keep them.
  std::vector<std::pair<std::string, std::shared_ptr<const sched::Outcome>>> sides = {};

  /// Builds under `inline` differ among themselves.
  bool is_oracle_unrepeatable() const { return cause == Cause::unrepeatable && policy == "inline"; }
};

/// How far an exhaustive search came.
struct Exhaustion {
  /// The bound that was asked for.
  std::uint64_t preemptions = 0;
  std::uint64_t schedules = 0;
  /// Every schedule with fewer preemptions than this was tried.
  std::uint64_t covered_below = 0;
  bool is_finished = false;
};

/// The runs of one program, or of many.
struct Tally {
  /// The build under `inline` is one.
  std::uint64_t runs = 0;
  /// Those that were then made a second time.
  std::uint64_t repeats = 0;
  sched::Coverage coverage = {};
  std::map<std::string, std::uint64_t> restarts = {};
  /// The most that ran bodies in one build.
  std::size_t threads = 0;
  double seconds = 0;

  void add(const Tally& other);
};

/// The runs of one program under one policy, or one family of them, that had one status and one output.
/// Each figure is the most in any of them.
struct PolicyRow {
  std::string policy;
  std::string status;
  /// Of the output; empty unless the status is `ok`.
  std::string sha256;
  std::uint64_t runs = 1;
  QueueFigures queue = {};
  std::uint64_t parks = 0;
  std::uint64_t foreign_claims = 0;
  std::map<std::string, std::uint64_t> restarts = {};
  std::size_t threads = 0;
};

struct Verdict {
  std::string name;
  std::string entry;
  /// Under `inline`; empty if the program was never built.
  std::string status = {};
  Tally tally = {};
  /// Under other policies than `inline`.
  std::uint64_t distinct_schedules = 0;
  /// Their hashes. The report of a whole sweep leaves them out.
  std::unordered_set<std::uint64_t> schedules = {};
  std::optional<Exhaustion> exhaustion = std::nullopt;
  std::vector<Failure> failures = {};
  /// Hashes of `Program::inputs` and of the outcome under `inline`; empty if they are not known.
  std::string inputs = {};
  std::string outcome = {};
  /// All of its schedules fall to other shards.
  bool is_explored_elsewhere = false;
  /// The shard that was to judge its outcome under `inline` never came to it.
  bool is_unjudged = false;
  /// If the sweep asked for them: `inline`, and then in an order that does not depend on the jobs or the shards.
  std::vector<PolicyRow> policies = {};
  /// Left to the caller: the names and values of the build's settings.
  std::vector<std::pair<std::string, std::string>> settings = {};

  void add(Failure failure);
  void add(PolicyRow row);
  /// Adds other runs of the same program.
  void absorb(Verdict part);
  /// It passed under other policies than `inline`, but all had to take the same steps, which proves nothing.
  bool had_no_choice() const { return failures.empty() && distinct_schedules > 0 && tally.coverage.choices == 0; }
};

struct GateResult {
  enum class Ending : std::uint8_t { complete, out_of_time, interrupted };
  /// Why a program in which nothing failed has still not passed.
  enum class Gap : std::uint8_t { no_schedule, unfinished_search, unjudged, interrupted };

  std::vector<Verdict> programs;
  Ending ending = Ending::complete;
  Shard shard;
  /// Left to the caller: the fault that it injected, the version that the seeds hold for, and words that tell one sweep
  /// from another.
  std::string fault;
  std::string commit;
  std::string sweep;

  Tally total() const;
  std::uint64_t distinct_schedules() const;
  std::size_t failed_programs() const;
  std::optional<Gap> gap_of(const Verdict& program) const;
  std::size_t unchecked_programs() const;
  bool passed(const Verdict& program) const { return program.failures.empty() && !gap_of(program); }
  /// There were programs, none failed, and none has a gap.
  bool passed() const { return !programs.empty() && failed_programs() + unchecked_programs() == 0; }
};

/// The result of a whole sweep. Throws `std::invalid_argument` unless it is given each shard of one sweep of the
/// same inputs once.
GateResult merge_shards(std::vector<GateResult> shards);

}  // namespace hopacsota::sim
