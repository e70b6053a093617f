#include "sim/explore/examination.h"

#include "sim/explore/difference.h"
#include "sim/explore/search.h"
#include "sim/explore/trial.h"
#include "sim/timing.h"

namespace hopacsota::sim {

void Finding::add_to(Verdict& verdict) && {
  verdict.tally.add(tally);
  if (schedule && verdict.schedules.insert(*schedule).second) ++verdict.distinct_schedules;
  if (failure) verdict.failures.push_back(std::move(*failure));
}

Examination::Examination(const Program& program, const Fault* fault) : program_(program), fault_(fault) {
  const Stopwatch stopwatch;
  const sched::Workload prepare_and_build = [&](sched::Engine& engine) {
    workload_ = program.prepare();
    return workload_(engine);
  };
  oracle_ = build_oracle(prepare_and_build).outcome;
  oracle_seconds_ = stopwatch.seconds();
}

bool Examination::has_oracle() const { return oracle_.status != internal_error; }

Finding Examination::judge_oracle() const {
  Finding finding;
  finding.tally.runs = finding.tally.threads = 1;
  finding.tally.seconds = oracle_seconds_;
  if (!has_oracle()) {
    finding.failure = {Failure::Cause::internal_error, {}, 1, oracle_.diagnostics};
  } else if (const auto complaint = program_.judge ? program_.judge(oracle_) : std::nullopt) {
    finding.failure = {Failure::Cause::unexpected, {}, 1, *complaint};
  }
  if (finding.failure) complete(*finding.failure, "inline", 1);
  return finding;
}

Finding Examination::run(const Series& series, std::uint64_t index) const {
  const sched::Policy policy = series.policy(index);
  Finding finding = run(policy, policy.is_repeatable() && index % series.twice_every == 0);
  if (finding.failure) complete(*finding.failure, policy.spelling, index + 1);
  return finding;
}

Finding Examination::run(const sched::Policy& policy, bool is_twice) const {
  const Stopwatch stopwatch;
  Trial trial(workload_, fault_);
  const auto [outcome, statistics] = trial.build(policy);
  Finding finding{{1, 0, statistics.coverage, statistics.restarts, statistics.threads}, statistics.schedule, {}};
  if (outcome != oracle_) {
    finding.failure = {
        Failure::Cause::differs, {}, 1, first_difference({"inline", oracle_}, {policy.spelling, outcome})};
  } else if (is_twice) {
    finding.tally.repeats = 1;
    const sched::Execution again = trial.build(policy);
    std::string detail = first_difference({"the first run", outcome}, {"the second run", again.outcome});
    if (detail.empty() && again.statistics.schedule != statistics.schedule) {
      detail = "the outcome is the same, but the second run had another schedule\n";
    }
    if (!detail.empty()) finding.failure = {Failure::Cause::unrepeatable, {}, 1, detail};
  }
  finding.tally.seconds = stopwatch.seconds();
  return finding;
}

Verdict Examination::exhaust(const Exhaustive& bounds, const std::function<bool()>& must_stop) const {
  Verdict verdict;
  Exhaustion& exhaustion = verdict.exhaustion.emplace(Exhaustion{bounds.preemptions});
  Search search(Search::Cost::preemptions, bounds.preemptions);
  while (!exhaustion.is_finished && exhaustion.schedules < bounds.most_schedules && !must_stop()) {
    Finding finding = run(search.policy(), false);
    if (search.is_new() || finding.failure) {
      ++exhaustion.schedules;
      if (finding.failure) {
        complete(*finding.failure, policies::depart(0, search.departures()).spelling, exhaustion.schedules);
      }
      std::move(finding).add_to(verdict);
    }
    if (!verdict.failures.empty()) break;
    exhaustion.is_finished = !search.advance();
  }
  exhaustion.covered_below = search.cost();
  return verdict;
}

void Examination::complete(Failure& failure, std::string policy, std::uint64_t attempt) const {
  failure.policy = std::move(policy);
  failure.attempt = attempt;
  if (program_.reproduce) failure.reproduce = program_.reproduce(failure);
}

}  // namespace hopacsota::sim
