// To the gate a command is one more subject. Its outcome is the verdict on a run, so every run should have the empty
// one.

#include "sim/threads/sweep.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "os/stopwatch.h"
#include "sim/threads/shrink.h"

namespace hopacsota::sim {
namespace {

class ThreadSweeper {
 public:
  ThreadSweeper(const Experiment& experiment, const ThreadSweep& sweep) : experiment_(experiment), sweep_(sweep) {}

  ThreadsResult run(const std::function<void(const Progress&)>& watch) && {
    const Observation& canonical = experiment_.canonical();
    const ThreadedCommand& command = experiment_.runner().command();
    const Program program{command.arguments[0], [this] { return subject(); }};
    result_.gate = run_gate({program}, gate_sweep(), watch);
    Verdict& verdict = result_.gate.programs[0];
    // The gate counts the oracle, which here is no run.
    if (result_.gate.shard.number == 1 && verdict.tally.runs > 0) --verdict.tally.runs;
    result_.is_instrumented = canonical.summary.is_instrumented;
    result_.threads = std::max<std::size_t>(verdict.tally.threads, canonical.summary.threads);
    result_.cores = command.cores;
    result_.exit_code = canonical.exit.code;
    result_.has_random_addresses = experiment_.runner().has_random_addresses();

    for (const Failure& failure : verdict.failures) add(failure);
    if (result_.failures.empty()) result_.unchecked = why_unchecked(verdict);
    if (result_.failures.empty() && sweep_.wants_story) {
      const ThreadSchedule schedule = sweep_.only.value_or(ThreadSchedule{});
      result_.story = {experiment_, experiment_.run(schedule, Experiment::Detail::turns), schedule.spelling()};
    }
    return std::move(result_);
  }

 private:
  static sched::Policy policy_of(const ThreadSchedule& schedule) {
    return {.spelling = schedule.spelling(), .mode = sched::Policy::Mode::simulation, .make_scheduler = nullptr};
  }

  /// With one thread there is nothing to try, and after a failure nothing more unless that was asked for.
  Sweep gate_sweep() const {
    const Observation& canonical = experiment_.canonical();
    const bool is_settled = canonical.summary.threads < 2 || (experiment_.fault_in(canonical) && !sweep_.keeps_going);
    Sweep sweep = sweep_.limits;
    if (sweep_.only || is_settled) {
      sweep.series = {repeated(policy_of(sweep_.only.value_or(ThreadSchedule{})))};
      sweep.shard = {};
      sweep.seconds.reset();
    } else {
      sweep.series = {
          {sweep_.seeds + 1, [this](std::uint64_t index) { return policy_of(sweep_.plan.at(index, experiment_)); }}};
    }
    sweep.series[0].keeps_going = sweep_.keeps_going;
    // Runs side by side would write the same files.
    if (!experiment_.runner().command().compared_files.empty()) sweep.jobs = 1;
    return sweep;
  }

  Subject subject() {
    Subject subject;
    subject.oracle = [] { return sched::Execution{}; };
    subject.begin_trial = [this]() -> Trial {
      return [this, is_first = true](const sched::Policy& policy, sched::EventConsumer* /*events*/) mutable {
        return policy.mode == sched::Policy::Mode::recursion ? doubt_canonical()
                                                             : execute(policy.spelling, std::exchange(is_first, false));
      };
    };
    return subject;
  }

  /// After a difference, the gate asks whether the canonical schedule even agrees with itself.
  sched::Execution doubt_canonical() {
    if (experiment_.fault_in(experiment_.canonical())) return {};
    const Observation again = experiment_.run({});
    if (!experiment_.fault_in(again)) return {};
    canonical_difference_ = experiment_.difference_in(again, "a later run");
    return {{"unrepeatable", {}, {}, {}}, {}};
  }

  sched::Execution execute(const std::string& spelling, bool is_first) {
    const ThreadSchedule schedule = ThreadSchedule::parse(spelling);
    const Observation run = is_first ? experiment_.first_run(schedule) : experiment_.run(schedule);
    const bool is_followed =
        run.summary.departures_taken == schedule.departures.size() &&
        (schedule.strategy != threads::Strategy::hold || run.summary.has_held || schedule.seed != 0);
    if (sweep_.only && !is_followed)
      throw sched::NoSuchSchedule(fmt::format(
          "it never comes to a place that `{}` names, so it is not the program that the schedule was found for",
          spelling));
    sched::Execution execution;
    execution.statistics.threads = run.summary.threads;
    execution.statistics.schedule = run.summary.schedule;
    execution.statistics.coverage = {.choices = run.summary.decisions, .preemptions = run.summary.preemptions};
    const std::optional<ThreadFault> fault = experiment_.fault_in(run);
    if (fault) execution.outcome.status = thread_fault_names[static_cast<std::size_t>(*fault)];
    const std::lock_guard lock(mutex_);
    if (fault && is_first) faults_[spelling] = *fault;
    return execution;
  }

  /// Runs the schedule once more, in detail, which also shows that it repeats.
  void add(const Failure& found) {
    const std::string spelling = found.is_oracle_unrepeatable() ? "canonical" : found.policy;
    ThreadFailure failure{ThreadFault::unrepeatable, spelling, found.attempt, {}, sweep_.reproduce(spelling)};
    if (found.is_oracle_unrepeatable()) {
      failure.detail = "two runs under the canonical schedule differ\n" + canonical_difference_;
    } else if (found.cause == Failure::Cause::unrepeatable) {
      failure.detail = "a second run had another schedule or outcome\n";
    } else {
      describe(failure, faults_.at(spelling));
    }
    if (failure.cause == ThreadFault::unrepeatable) {
      failure.detail +=
          "so it depends on something that is not controlled: its process number, a file, another process";
      failure.detail += result_.has_random_addresses ? ", or addresses, which this system keeps random\n" : "\n";
    }
    result_.failures.push_back(std::move(failure));
  }

  void describe(ThreadFailure& failure, ThreadFault fault) {
    // Each takes a run and a look into the debugging information.
    constexpr std::size_t most_described = 10;
    if (result_.failures.size() >= most_described || is_interrupted()) {
      failure.cause = fault;
      return;
    }
    const Observation run = experiment_.run(ThreadSchedule::parse(failure.schedule), Experiment::Detail::turns);
    if (experiment_.fault_in(run) != fault) {
      failure.detail = fmt::format("it failed once ({}), and otherwise when it ran again\n",
                                   thread_fault_names[static_cast<std::size_t>(fault)]);
      return;
    }
    Story story(experiment_, run, failure.schedule);
    failure.cause = fault;
    failure.detail = story.detail;
    if (!result_.failures.empty()) return;
    result_.story = std::move(story);
    if (sweep_.explains) explain(run);
  }

  void explain(const Observation& failing) {
    const os::Stopwatch stopwatch;
    const double seconds = sweep_.limits.seconds.value_or(60);
    const auto shrunk =
        shrink_threads(experiment_, failing, [&] { return stopwatch.seconds() > seconds || is_interrupted(); });
    if (!shrunk || is_interrupted()) return;
    const std::string spelling = shrunk->schedule.spelling();
    result_.explanation = {spelling, sweep_.reproduce(spelling), shrunk->is_fewest, shrunk->tries};
    result_.story = {experiment_, experiment_.run(shrunk->schedule, Experiment::Detail::turns), "this schedule"};
  }

  bool is_interrupted() const { return sweep_.limits.is_interrupted && sweep_.limits.is_interrupted(); }

  std::string why_unchecked(const Verdict& verdict) const {
    if (result_.gate.ending == GateResult::Ending::interrupted) return "the sweep was interrupted";
    if (result_.threads < 2) {
      const std::string& errors = experiment_.canonical().errors;
      return "it started no second thread, or only in a program that is static or setuid" +
             (errors.empty() ? "" : "; it said: " + errors.substr(0, errors.find('\n')));
    }
    const bool needs_more = !sweep_.only && sweep_.limits.shard.count == 1;
    return verdict.tally.runs < (needs_more ? 2 : 1) ? "no schedule besides the canonical one was tried" : "";
  }

  const Experiment& experiment_;
  const ThreadSweep& sweep_;
  ThreadsResult result_;
  std::mutex mutex_;
  std::map<std::string, ThreadFault> faults_;
  std::string canonical_difference_;
};

}  // namespace

ThreadsResult sweep_threads(const Experiment& experiment, const ThreadSweep& sweep,
                            const std::function<void(const Progress&)>& watch) {
  return ThreadSweeper(experiment, sweep).run(watch);
}

}  // namespace hopacsota::sim
