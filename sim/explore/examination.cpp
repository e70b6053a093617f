#include "sim/explore/examination.h"

#include <fmt/core.h>

#include "os/stopwatch.h"
#include "sim/explore/difference.h"
#include "sim/explore/hash.h"

namespace hopacsota::sim {
namespace {

std::string second_run_difference(const Trial& trial, const sched::Policy& policy, const sched::Execution& first) {
  try {
    const sched::Execution again = trial(policy, nullptr);
    std::string detail = first_difference({"the first run", first.outcome}, {"the second run", again.outcome});
    if (detail.empty() && again.statistics.schedule != first.statistics.schedule) {
      return "the outcome is the same, but the second run had another schedule\n";
    }
    return detail;
  } catch (const sched::NoSuchSchedule&) {
    return "the second run could not follow the schedule of the first\n";
  }
}

}  // namespace

void Finding::add_to(Verdict& verdict) && {
  verdict.tally.add(tally);
  if (schedule && verdict.schedules.insert(*schedule).second) ++verdict.distinct_schedules;
  if (failure) verdict.add(std::move(*failure));
}

Examination::Examination(const Program& program) : program_(program) {
  const os::Stopwatch stopwatch;
  try {
    subject_ = program.prepare();
    oracle_ = subject_.oracle().outcome;
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    oracle_ = {std::string(internal_error), {}, {}, error.what() + std::string("\n")};
  }
  oracle_seconds_ = stopwatch.seconds();
  if (program.inputs) inputs_ = sha256_hex(program.inputs());
}

void Examination::identify(Verdict& verdict) const {
  verdict.status = oracle_.status;
  verdict.inputs = inputs_;
  // Without the diagnostics, whose paths depend on where the sources lie.
  verdict.outcome = sha256_hex(sha256_hex(oracle_.output) + oracle_.prints);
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
  std::function<sched::Policy()> twin;
  if (policy.is_repeatable() && index % series.twice_every == 0) twin = [&] { return sched::Policy(policy); };
  Finding finding = run(policy, twin);
  if (finding.failure) complete(*finding.failure, policy.spelling, index + 1);
  return finding;
}

Finding Examination::run(Search& search, Exhaustion& exhaustion) const {
  // A salt changes no schedule, so each can have its own.
  sched::Policy policy = search.policy();
  policy.salt = exhaustion.schedules + 1;
  policy.spelling = "this schedule";
  const auto spelled = [&] { return policies::depart(policy.salt, search.departures()); };
  const bool is_twice = exhaustion.schedules % Series{}.twice_every == 0;
  Finding finding = run(policy, is_twice ? spelled : std::function<sched::Policy()>());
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

Finding Examination::run(const sched::Policy& policy, const std::function<sched::Policy()>& twin) const {
  const os::Stopwatch stopwatch;
  const Trial trial = subject_.begin_trial();
  sched::Execution first;
  try {
    first = trial(policy, nullptr);
  } catch (const sched::NoSuchSchedule& error) {
    throw sched::NoSuchSchedule(fmt::format("{}: {}", program_.name, error.what()));
  }
  const auto& [outcome, statistics] = first;
  Finding finding{{1, 0, statistics.coverage, statistics.restarts, statistics.threads}};
  if (policy.mode != sched::Policy::Mode::recursion) finding.schedule = statistics.schedule;
  if (outcome != oracle_) {
    finding.failure = {
        Failure::Cause::differs, {}, 1, first_difference({"inline", oracle_}, {policy.spelling, outcome})};
  } else if (twin) {
    finding.tally.repeats = 1;
    if (std::string detail = second_run_difference(trial, twin(), first); !detail.empty()) {
      finding.failure = {Failure::Cause::unrepeatable, {}, 1, std::move(detail)};
    }
  }
  finding.tally.seconds = stopwatch.seconds();
  return finding;
}

void Examination::complete(Failure& failure, std::string policy, std::uint64_t attempt) const {
  failure.policy = std::move(policy);
  failure.attempt = attempt;
  if (failure.cause == Failure::Cause::differs || failure.cause == Failure::Cause::unrepeatable) {
    std::call_once(oracle_doubted_, [&] { oracle_difference_ = oracle_difference(subject_, oracle_); });
    if (!oracle_difference_.empty()) failure = {Failure::Cause::unrepeatable, "inline", 1, oracle_difference_};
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
