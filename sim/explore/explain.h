#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sched/execute.h"
#include "sim/explore/difference.h"
#include "sim/subjects/authors.h"
#include "sim/subjects/subject.h"
#include "sim/subjects/timeline.h"
#include "sim/subjects/vigil.h"

namespace hopacsota::sim {

/// A schedule that differs from `inline` with as few departures from canonical order as could be found.
struct Culprit {
  struct Departure {
    /// The turn that it begins.
    std::size_t turn = 0;
    /// The body that would have run.
    std::size_t passed_over = 0;
  };

  /// Its spelling.
  std::string policy;
  Timeline timeline;
  std::vector<Departure> departures;
  /// Whether every schedule with fewer departures was tried.
  bool is_fewest = false;
  std::uint64_t tries = 0;
  std::string difference;
  sched::Outcome outcome = {};
};

struct Explanation {
  std::string policy;
  std::string status;
  sched::Coverage coverage;
  Timeline timeline;
  /// From `inline`, in whole lines; empty if there is none.
  std::string difference;
  /// The first build was right, and a second one after it was not.
  bool needs_second_run = false;
  /// Absent if there is no difference, or if no simulated schedule shows it.
  std::optional<Culprit> culprit;
  /// If not, the difference is between two builds under `inline`, and the schedule is not to blame.
  bool oracle_repeats = true;
  std::string oracle_status = {};
  /// The body at which the merge stopped, or whose part of the outcome is the first to differ.
  std::optional<Author> author = std::nullopt;
  /// Shrinking was ended by the time budget or an interrupt.
  bool is_cut_short = false;
  sched::Outcome oracle = {};
  sched::Outcome outcome = {};
  /// Left to the caller: the names and values of the build's settings.
  std::vector<std::pair<std::string, std::string>> settings = {};
};

struct ShrinkProgress {
  std::uint64_t builds = 0;
  /// Of the shortest schedule that is known to differ.
  std::optional<std::size_t> departures = std::nullopt;
};

struct ExplainOptions {
  /// Shrinking settles for what it has after this long, or once it is interrupted.
  double seconds = 60;
  std::function<bool()> is_interrupted = nullptr;
  /// Called after each build of the shrinker.
  std::function<void(const ShrinkProgress&)> watch = nullptr;
  /// The body that gave a line of the outcome under `inline`, if the workload can tell.
  std::function<std::optional<Author>(const sched::Outcome&, const Divergence&)> author_of = nullptr;
  /// What is said if a build crashes, aborts or hangs.
  Vigil vigil = {};
};

/// Builds under one policy, and shrinks its schedule if the outcome is not that of `inline`. The shrunk one
/// differs in the same way: with the same error, or from the same line on. Throws `sched::NoSuchSchedule`.
Explanation explain(const Subject& subject, const sched::Policy& policy, const ExplainOptions& options = {});

}  // namespace hopacsota::sim
