#pragma once

#include <optional>

#include "sched/dispatch/dispatcher.h"
#include "sched/execute.h"

namespace hopacsota::sched {

/// The seams at which a defect can be put into the engine, to show that the gate would catch it. Each default is the
/// right behaviour. `inline` is never injected. Calls never overlap, but for those that only ask `Whether`.
class Injection {
 public:
  virtual ~Injection() = default;

  /// Whether a claim that missed looks again once it holds the lock.
  virtual bool claims_atomically() const { return true; }
  /// Whether a name key may have a cell for each exact key.
  virtual bool tells_namesakes_apart() const { return true; }
  /// Whether a reference to a cell that exists goes on its caller's list.
  virtual bool lists_hits() const { return true; }
  /// Whether a body that saw a cell pending looks again before it parks.
  virtual bool looks_before_parking() const { return true; }

  // Only real threads come between the steps that these three put in the wrong order.
  /// Whether an idle worker has a last look, under the bell's lock, before it sleeps.
  virtual bool hears_last_ring() const { return true; }
  /// Whether a cell's answer is stored before it is published.
  virtual bool publishes_last() const { return true; }
  /// Whether an entry is filled before it is linked into its body's list.
  virtual bool links_last() const { return true; }

  /// What a body reads from a cell whose own body is still running, instead of waiting.
  virtual std::optional<Answer> read_pending(const Cell& /*cell*/) { return std::nullopt; }
  /// How many bodies a cell is nested in, when `open` are on the merge's path.
  virtual std::size_t depth(const Cell& /*cell*/, std::size_t open) { return open; }
  /// As `Numberer::number`.
  virtual std::size_t number(const Binding& /*label*/, std::size_t met) { return met; }

  virtual void build_began() {}
  virtual void run_began() {}
  virtual void body_ended(const Cell& /*cell*/) {}
  virtual void run_ended(Merged<void>& /*merged*/) {}
};

/// As `execute`, on an engine that takes its seams from the injection, if there is one.
Execution execute_injected(const Workload& workload, const Policy& policy, EventConsumer* events, Injection* injection);

}  // namespace hopacsota::sched
