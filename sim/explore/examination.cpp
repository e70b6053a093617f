#include "sim/explore/examination.h"

#include <fmt/core.h>

#include "os/stopwatch.h"
#include "sim/explore/difference.h"
#include "sim/explore/hash.h"
#include "sim/subjects/vigil.h"

namespace hopacsota::sim {
namespace {

using Side = std::pair<std::string, std::shared_ptr<const sched::Outcome>>;

Side side_of(std::string name, sched::Outcome outcome) {
  return {std::move(name), std::make_shared<const sched::Outcome>(std::move(outcome))};
}

Failure difference_of(Failure::Cause cause, Side expected, Side observed) {
  Failure failure{
      cause, {}, 1, first_difference({expected.first, *expected.second}, {observed.first, *observed.second})};
  failure.sides = {std::move(expected), std::move(observed)};
  return failure;
}

Vigil vigil_for(const Program& program, const Sweep& sweep) {
  // A sweep of one schedule is what repeats a failure, so it can afford to watch each body.
  Vigil vigil{program.name, nullptr, sweep.timeout, sweep.series.size() == 1 && sweep.series[0].length == 1};
  if (program.reproduce) {
    vigil.reproduce = [&](const std::string& spelling) {
      return program.reproduce({Failure::Cause::differs, spelling, 1, {}});
    };
  }
  return vigil;
}

std::optional<Failure> second_run_failure(const Trial& trial, const sched::Policy& policy,
                                          const sched::Execution& first) {
  constexpr Failure::Cause cause = Failure::Cause::unrepeatable;
  try {
    sched::Execution again = trial(policy, nullptr);
    if (again.outcome != first.outcome)
      return difference_of(cause, side_of("the first run", first.outcome),
                           side_of("the second run", std::move(again.outcome)));
    if (again.statistics.schedule == first.statistics.schedule) return std::nullopt;
    return Failure{cause, {}, 1, "the outcome is the same, but the second run had another schedule\n"};
  } catch (const sched::NoSuchSchedule&) {
    return Failure{cause, {}, 1, "the second run could not follow the schedule of the first\n"};
  }
}

}  // namespace

void Finding::add_to(Verdict& verdict) && {
  verdict.tally.add(tally);
  if (schedule && verdict.schedules.insert(*schedule).second) ++verdict.distinct_schedules;
  if (failure) verdict.add(std::move(*failure));
  if (row) verdict.add(std::move(*row));
}

Examination::Examination(const Program& program, const Sweep& sweep)
    : program_(program), tabulates_policies_(sweep.tabulates_policies) {
  const os::Stopwatch stopwatch;
  // Preparing may crash too, so it is a part of the first build.
  Subject deferred;
  deferred.oracle = [this] { return (prepared_ = program_.prepare()).oracle(); };
  deferred.begin_trial = [this] { return prepared_.begin_trial(); };
  subject_ = with_vigil(std::move(deferred), vigil_for(program, sweep));
  sched::Outcome oracle = as_oracle(subject_.oracle).outcome;
  oracle_seconds_ = stopwatch.seconds();
  output_hash_ = sha256_hex(oracle.output);
  oracle_ = std::make_shared<const sched::Outcome>(std::move(oracle));
  if (program.inputs) inputs_ = sha256_hex(program.inputs());
}

void Examination::identify(Verdict& verdict) const {
  verdict.status = oracle_->status;
  verdict.inputs = inputs_;
  // Without the diagnostics, whose paths depend on where the sources lie.
  verdict.outcome = sha256_hex(output_hash_ + oracle_->prints);
}

bool Examination::has_oracle() const { return oracle_->status != internal_error; }

Finding Examination::judge_oracle() const {
  Finding finding;
  finding.tally.runs = finding.tally.threads = 1;
  finding.tally.seconds = oracle_seconds_;
  if (!has_oracle()) {
    finding.failure = {Failure::Cause::internal_error, {}, 1, oracle_->diagnostics};
  } else if (oracle_->status == uncaught_exception) {
    // It has no output and no effects, so runs that agree with it have shown nothing of the workload.
    finding.failure = {.cause = Failure::Cause::unexpected,
                       .policy = {},
                       .detail = oracle_->diagnostics + "if it is meant to fail, have it return that as its outcome\n",
                       .summary = "the workload threw under inline",
                       .sides = {{"inline", oracle_}}};
  } else if (const auto complaint = program_.judge ? program_.judge(*oracle_) : std::nullopt) {
    finding.failure = {Failure::Cause::unexpected, {}, 1, *complaint, {}, {}, {{"inline", oracle_}}};
  }
  if (finding.failure) complete(*finding.failure, "inline", 1);
  if (tabulates_policies_ && has_oracle()) {
    QueueCounter counter;
    const sched::Statistics statistics = subject_.begin_trial()({}, &counter).statistics;
    finding.row = row_of("inline", {*oracle_, statistics}, std::move(counter).take());
  }
  return finding;
}

Finding Examination::run(const Series& series, std::uint64_t index) const {
  const sched::Policy policy = series.policy(index);
  std::function<sched::Policy()> twin;
  if (policy.is_repeatable() && index % series.twice_every == 0) twin = [&] { return sched::Policy(policy); };
  Finding finding = run(policy, policy.spelling, twin);
  if (finding.failure) complete(*finding.failure, policy.spelling, index + 1);
  if (finding.row && !finding.failure && !series.family.empty()) finding.row->policy = series.family;
  return finding;
}

Finding Examination::run(Search& search, Exhaustion& exhaustion) const {
  // A salt changes no schedule, so each can have its own.
  sched::Policy policy = search.policy();
  policy.salt = exhaustion.schedules + 1;
  policy.spelling = policies::depart(policy.salt, {}).spelling;
  const auto spelled = [&] { return policies::depart(policy.salt, search.departures()); };
  const bool is_twice = exhaustion.schedules % Series{}.twice_every == 0;
  Finding finding = run(policy, "this schedule", is_twice ? spelled : std::function<sched::Policy()>());
  if (finding.row) finding.row->policy = finding.failure ? spelled().spelling : "exhaustive";
  if (finding.failure) {
    complete(*finding.failure, spelled().spelling, ++exhaustion.schedules);
    return finding;
  }
  if (search.is_new()) {
    ++exhaustion.schedules;
  } else {
    finding = {.tally = {.seconds = finding.tally.seconds}};
  }
  exhaustion.is_finished = !search.advance();
  exhaustion.covered_below = search.cost();
  return finding;
}

Finding Examination::run(const sched::Policy& policy, const std::string& name,
                         const std::function<sched::Policy()>& twin) const {
  const os::Stopwatch stopwatch;
  const Trial trial = subject_.begin_trial();
  sched::Execution first;
  QueueCounter counter;
  try {
    first = trial(policy, tabulates_policies_ ? &counter : nullptr);
  } catch (const sched::NoSuchSchedule& error) {
    throw sched::NoSuchSchedule(fmt::format("{}: {}", program_.name, error.what()));
  }
  auto& [outcome, statistics] = first;
  Finding finding{{1, 0, statistics.coverage, statistics.restarts, statistics.threads}};
  if (policy.mode != sched::Policy::Mode::recursion) finding.schedule = statistics.schedule;
  if (tabulates_policies_) finding.row = row_of(name, first, std::move(counter).take());
  if (outcome != *oracle_) {
    finding.failure = difference_of(Failure::Cause::differs, {"inline", oracle_}, side_of(name, std::move(outcome)));
  } else if (twin) {
    finding.tally.repeats = 1;
    finding.failure = second_run_failure(trial, twin(), first);
  }
  finding.tally.seconds = stopwatch.seconds();
  return finding;
}

PolicyRow Examination::row_of(const std::string& policy, const sched::Execution& execution, QueueFigures queue) const {
  const auto& [outcome, statistics] = execution;
  PolicyRow row{policy, outcome.status, {}, 1, std::move(queue)};
  if (outcome.status == "ok")
    row.sha256 = outcome.output == oracle_->output ? output_hash_ : sha256_hex(outcome.output);
  row.parks = statistics.coverage.parks;
  row.foreign_claims = statistics.coverage.foreign_claims;
  row.restarts = statistics.restarts;
  row.threads = statistics.threads;
  return row;
}

void Examination::complete(Failure& failure, std::string policy, std::uint64_t attempt) const {
  failure.policy = std::move(policy);
  failure.attempt = attempt;
  if (failure.cause == Failure::Cause::differs || failure.cause == Failure::Cause::unrepeatable) {
    std::call_once(oracle_doubted_, [&] { oracle_difference_ = oracle_difference(subject_, *oracle_); });
    if (!oracle_difference_.empty())
      failure = {Failure::Cause::unrepeatable, "inline", 1, oracle_difference_, {}, {}, std::move(failure.sides)};
    if (failure.policy == "inline") failure.cause = Failure::Cause::unrepeatable;
  }
  if (program_.reproduce) failure.reproduce = program_.reproduce(failure);
}

std::string oracle_difference(const Subject& subject, const sched::Outcome& oracle) {
  // What varies may do so only now and then.
  constexpr int tries = 10;
  const Trial trial = subject.begin_trial();
  std::string difference;
  for (int count = 0; count < tries && difference.empty(); ++count) {
    difference = first_difference({"the first run", oracle}, {"a later run", trial({}, nullptr).outcome});
  }
  return difference;
}

}  // namespace hopacsota::sim
