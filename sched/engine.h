#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "sched/body.h"
#include "sched/meter.h"
#include "sched/outcome.h"

namespace hopacsota::sched {

class Monitor;

struct Effect {
  std::uint32_t channel;
  std::string_view text;
};

/// The first thing that went wrong in canonical order.
struct Stop {
  enum class Cause {
    /// The last body of the path failed.
    failure,
    /// The last step awaits a name key that is open earlier on the path, at `cycle_start`.
    cycle,
    /// The last step would nest deeper than the limit.
    too_deep,
    /// An `expect_same` at `site` in the last body of the path did not hold.
    mismatch,
    /// The totals of the `meter` passed a limit as the last step opened its body, or as that body ended.
    too_large,
  };
  Cause cause = Cause::failure;
  /// From the root.
  std::vector<PathStep> path = {};
  const Failure* failure = nullptr;
  std::size_t cycle_start = 0;
  Site site = nullptr;
  Answer expected = 0;
  Answer observed = 0;
  const Meter* meter = nullptr;
};

/// What the merge found. Its pointers last as long as the engine.
template <class Result>
struct Merged {
  /// In canonical order, up to the stop.
  std::vector<Effect> effects;
  std::optional<Stop> stop;
  /// The root's result, unless the run stopped.
  const Result* result = nullptr;
};

/// A body that canonical order has been through.
struct EndedBody {
  Words key;
  Answer answer;
  /// The steps of the heaviest chain of bodies that it opened, one inside the other, with its own.
  std::uint64_t chain;
  bool was_hinted;
};

/// The cells of one build. A build is a sequence of runs, and later runs see what earlier ones bound.
class Engine {
 public:
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Evaluates a root body and all that it refers to. Nothing is running any more when this returns.
  /// It throws when the build has to start again under `inline`. `phase` names the run in statistics.
  template <class Result>
  Merged<Result> run(std::string_view phase, const Kind<Result>& kind, Words key = {}) {
    Merged<void> merged = run_erased(phase, kind, key);
    return {std::move(merged.effects), std::move(merged.stop), static_cast<const Result*>(merged.result)};
  }

  /// For `execute`: calls the workload, and throws what asked for a restart even if the workload caught it.
  Outcome build(const std::function<Outcome(Engine&)>& workload);

  /// Those of one kind, in no order.
  std::vector<EndedBody> ended(const KindBase& kind) const;

  /// How deep bodies may nest in canonical order, in later runs.
  void limit_nesting(std::size_t bodies) { nesting_limit_ = bodies; }
  /// What later runs may come to, together.
  void limit_totals(Totals most) { meter_ = Meter(most); }

  /// What to seed hashes with. Test policies vary it, so that a table order that leaks shows as a difference.
  std::uint64_t salt() const { return salt_; }

 protected:
  Engine(Monitor& monitor, std::uint64_t salt) : monitor_(monitor), salt_(salt) {}

  Monitor& monitor() const { return monitor_; }
  Meter& meter() { return meter_; }
  std::size_t nesting_limit() const { return nesting_limit_; }
  /// Counted from 1.
  std::uint32_t run_number() const { return run_number_; }

 private:
  Merged<void> run_erased(std::string_view phase, const KindBase& kind, Words key);
  virtual Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) = 0;
  /// By id.
  virtual std::vector<Cell*> cells() const = 0;

  Monitor& monitor_;
  std::uint64_t salt_;
  std::size_t nesting_limit_ = 100'000;
  std::uint32_t run_number_ = 0;
  bool is_running_ = false;
  std::exception_ptr restart_;
  Meter meter_;
};

/// A whole build. It may be called again with a fresh engine, and from several threads at once.
using Workload = std::function<Outcome(Engine&)>;

}  // namespace hopacsota::sched
