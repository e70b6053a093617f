#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sched/execute.h"
#include "sim/subjects/subject.h"
#include "sim/subjects/timeline.h"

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
  /// Time or an interrupt ended the search for a culprit.
  bool was_cut_short = false;
};

struct ExplainOptions {
  /// Shrinking settles for what it has after this long, or once it is interrupted.
  double seconds = 60;
  std::function<bool()> is_interrupted = nullptr;
};

/// Builds under one policy, and shrinks its schedule if the outcome is not that of `inline`.
/// Throws `sched::NoSuchSchedule`.
Explanation explain(const Subject& subject, const sched::Policy& policy, const ExplainOptions& options = {});

}  // namespace hopacsota::sim
