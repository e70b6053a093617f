#pragma once

#include <map>
#include <vector>

#include "sched/engine.h"
#include "sched/outcome.h"
#include "sched/policy.h"

namespace hopacsota::sched {

class EventConsumer;

/// What a schedule exercised. All are zero under `inline`.
struct Coverage {
  /// Decisions with more than one option.
  std::uint64_t choices = 0;
  /// Waits for a body that had started elsewhere.
  std::uint64_t parks = 0;
  /// Bodies first claimed by another caller than the canonical one.
  std::uint64_t foreign_claims = 0;
  /// Switches away from a body that could have gone on.
  std::uint64_t preemptions = 0;
};

struct PhaseTime {
  std::string phase;
  double milliseconds = 0;
};

struct Statistics {
  /// The bodies that the merge expanded, by the name of their kind. The same under every policy.
  std::map<std::string, std::uint64_t> bodies;
  /// The steps of those bodies that ended. The same under every policy.
  std::uint64_t steps = 0;
  /// By cause: `answer-differs`, `wrong-guess`, `reentry` or `cycle`.
  std::map<std::string, std::uint64_t> restarts;
  /// The threads that ran bodies.
  std::size_t threads = 0;
  /// Wall time by `Engine::run`'s phase, in order of first use. It includes what a restart threw away.
  std::vector<PhaseTime> phases;

  Coverage coverage;
  /// A hash of the order in which bodies ran.
  std::uint64_t schedule = 0;
};

struct Execution {
  Outcome outcome;
  Statistics statistics;
};

/// A defect of the engine, or a broken contract of a `Kind`. For a stall the message holds the wait-for graph.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Runs one build on a fresh engine, and again under `inline` if it has to restart. An exception of the workload
/// passes through, and so does one of a body if canonical order reaches it. Throws `NoSuchSchedule`.
Execution execute(const Workload& workload, const Policy& policy, EventConsumer* events = nullptr);

}  // namespace hopacsota::sched
