#include "sim/explore/gate.h"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "sched/testing/test_policies.h"
#include "sim/explore/explain.h"
#include "sim/subjects/faults.h"

namespace hopacsota::sim {
namespace {

using namespace sched::test;
using testing::HasSubstr;

/// Two forked siblings await one body.
const sched::Workload diamond =
    workload_of({{{{fork(1), fork(2)}}, {{await(3), print()}}, {{await(3), print()}}, {{print()}}}});

const Fault* fault_named(std::string_view name) { return &*std::ranges::find(faults(), name, &Fault::name); }

TEST(Gate, CountsWhatItsRunsExercised) {
  const GateResult result = run_gate(diamond, {.series = seeded_series({.count = 40})});
  ASSERT_TRUE(result.passed());
  const Tally total = result.total();
  EXPECT_EQ(total.runs, 1 + 3 * 40);
  EXPECT_EQ(total.repeats, 3 * 5);
  EXPECT_GT(total.coverage.parks, 0);
  EXPECT_GT(total.coverage.foreign_claims, 0);
  EXPECT_GT(result.distinct_schedules(), 20);
  EXPECT_FALSE(result.programs[0].had_no_choice());
}

TEST(Gate, KnowsWhenAProgramGaveNoChoice) {
  EXPECT_TRUE(run_gate(workload_of({{{{print()}}}})).programs[0].had_no_choice());
}

TEST(Gate, PassesAProgramThatFailsAlikeEverywhere) {
  const GateResult result = run_gate(workload_of({{{{fork(1), fork(2)}}, {{fail()}}, {{fail()}}}}));
  EXPECT_TRUE(result.passed());
  EXPECT_EQ(result.programs[0].status, "failed in n1.0/0");
}

TEST(Gate, CatchesNondeterminismOutsideTheScheduler) {
  std::atomic<int> builds = 0;
  const sched::Workload third_differs = [&](sched::Engine& engine) {
    sched::Outcome outcome = diamond(engine);
    if (++builds == 3) outcome.output += "stray";
    return outcome;
  };
  const GateResult result = run_gate(third_differs, {.series = {repeated(policies::sim(0, 2))}});
  ASSERT_EQ(result.programs[0].failures.size(), 1);
  EXPECT_EQ(result.programs[0].failures[0].cause, Failure::Cause::unrepeatable);
}

TEST(Gate, BlamesNoSeedWhenInlineDoesNotRepeat) {
  std::atomic<int> builds = 0;
  const sched::Workload restless = [&](sched::Engine& engine) {
    sched::Outcome outcome = diamond(engine);
    if (++builds % 3 != 1) outcome.output += "stray";
    return outcome;
  };
  const std::vector<Failure> failures = run_gate(restless).programs[0].failures;
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(failures[0].policy, "inline");
  EXPECT_EQ(failures[0].cause, Failure::Cause::unrepeatable);

  builds = 0;
  const Explanation why = explain(restless, policies::sim(0, 2));
  EXPECT_FALSE(why.oracle_repeats);
  EXPECT_FALSE(why.culprit);
}

TEST(Gate, PassesNothingThatItDidNotExplore) {
  EXPECT_FALSE(run_gate(diamond, {.series = {}}).passed());
  EXPECT_FALSE(run_gate(diamond, {.series = {repeated({}, 3)}}).passed());
  EXPECT_FALSE(run_gate(diamond, {.exhaustive = Exhaustive{2, 7}}).passed());
  EXPECT_FALSE(run_gate(std::vector<Program>()).passed());
}

TEST(Gate, RefusesASweepThatMakesNoSense) {
  Series never_twice = repeated(policies::dfs());
  never_twice.twice_every = 0;
  const auto refused = [](const char* word) { return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(word)); };
  EXPECT_THAT([&] { run_gate(diamond, {.series = {never_twice}}); }, refused("twice_every"));
  EXPECT_THAT([&] { run_gate(diamond, {.shard = {1, 0}}); }, refused("no shard 1/0"));
  EXPECT_THAT([&] { run_gate(diamond, {.shard = {0, 2}}); }, refused("no shard 0/2"));
  EXPECT_THAT([&] { run_gate(diamond, {.timeout = 0}); }, refused("timeout"));
}

TEST(Gate, GivesEveryProgramARunOfItsBudgetBeforeAnyHasASecond) {
  std::string builds;
  std::vector<Program> programs;
  for (const std::string name : {"a", "b", "c"}) {
    sched::Workload logged = [&builds, name](sched::Engine& engine) {
      builds += name;
      return diamond(engine);
    };
    programs.push_back({name, [logged] { return logged; }});
  }
  EXPECT_TRUE(run_gate(programs, {.series = seeded_series({}), .jobs = 1, .seconds = 3600}).passed());
  // The oracle, and a run that is made twice.
  EXPECT_THAT(builds, testing::StartsWith("aaabbbccc"));
}

TEST(Gate, StartsARunOnceItsThreadsHaveArrived) {
  struct Late final : sched::Scheduler {
    explicit Late(std::atomic<int>& count) : early_ends(count) {}

    void employ(const std::function<void(std::size_t)>& work) override {
      std::atomic<bool> has_arrived = false;
      const std::jthread helper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        has_arrived = true;
        work(1);
      });
      work(0);
      if (!has_arrived) ++early_ends;
    }

    std::atomic<int>& early_ends;
  };
  std::atomic<int> early_ends = 0;
  sched::Policy policy = policies::tbb(2);
  policy.make_scheduler = [&] { return std::make_unique<Late>(early_ends); };
  EXPECT_TRUE(run_gate(diamond, {.series = {repeated(policy)}}).passed());
  EXPECT_EQ(early_ends, 0);
}

TEST(Gate, FindsTheSameFailuresWithAnyNumberOfJobs) {
  const auto failing_policies = [](std::size_t jobs) {
    const Sweep sweep{.series = seeded_series({.count = 200}), .jobs = jobs};
    const GateResult result = run_gate(with_fault(diamond, fault_named("lost-wake-up")), sweep);
    std::vector<std::string> policies;
    for (const Failure& failure : result.programs[0].failures) policies.push_back(failure.policy);
    return policies;
  };
  ASSERT_FALSE(failing_policies(1).empty());
  EXPECT_EQ(failing_policies(5), failing_policies(1));
}

TEST(Gate, KeepsItsResultsWhenInterrupted) {
  std::atomic<int> asked = 0;
  const GateResult result = run_gate(
      diamond, {.series = seeded_series({.count = UINT32_MAX}), .is_interrupted = [&] { return ++asked > 50; }});
  EXPECT_EQ(result.ending, GateResult::Ending::interrupted);
  EXPECT_GT(result.total().runs, 10);
  EXPECT_FALSE(result.passed());
}

TEST(Shards, MergeIntoTheWholeSweep) {
  Sweep sweep{.series = seeded_series({.count = 25})};
  const GateResult whole = run_gate(diamond, sweep);
  std::vector<GateResult> shards;
  for (std::uint64_t number = 1; number <= 3; ++number) {
    sweep.shard = {number, 3};
    shards.push_back(run_gate(diamond, sweep));
  }
  const GateResult merged = merge_shards(shards);
  EXPECT_EQ(merged.total().runs, whole.total().runs);
  EXPECT_EQ(merged.total().coverage.preemptions, whole.total().coverage.preemptions);
  EXPECT_EQ(merged.distinct_schedules(), whole.distinct_schedules());

  EXPECT_THROW(merge_shards({shards[0], shards[1]}), std::invalid_argument);
  EXPECT_THROW(merge_shards({shards[0], shards[1], shards[1]}), std::invalid_argument);
}

Verdict exhaust(Exhaustive bounds, const Fault* fault = nullptr) {
  return run_gate(with_fault(diamond, fault), {.series = {}, .exhaustive = bounds}).programs[0];
}

TEST(Exhaustive, TriesEachScheduleOnceAndMoreUnderAHigherBound) {
  std::uint64_t fewer = 0;
  for (std::uint64_t preemptions = 0; preemptions <= 2; ++preemptions) {
    const Verdict verdict = exhaust({preemptions});
    EXPECT_TRUE(verdict.exhaustion->is_finished);
    EXPECT_EQ(verdict.exhaustion->schedules, verdict.distinct_schedules);
    EXPECT_GT(verdict.distinct_schedules, fewer);
    fewer = verdict.distinct_schedules;
  }
}

TEST(Exhaustive, SaysWhenItDidNotFinish) {
  const Exhaustion search = *exhaust({2, 7}).exhaustion;
  EXPECT_FALSE(search.is_finished);
  EXPECT_EQ(search.schedules, 7);
}

TEST(Exhaustive, FindsARaceOnlyWithinItsPreemptions) {
  const Fault* race = fault_named("check-then-act-claim");
  EXPECT_TRUE(exhaust({0}, race).failures.empty());
  EXPECT_FALSE(exhaust({1}, race).failures.empty());
}

TEST(Explain, ShrinksALostWakeUpToAScheduleThatStillStalls) {
  const Fault* fault = fault_named("lost-wake-up");
  const GateResult result = run_gate(with_fault(diamond, fault), {.series = seeded_series({.count = 200})});
  ASSERT_FALSE(result.passed());
  const Explanation why = explain(with_fault(diamond, fault), policies::parse(result.programs[0].failures[0].policy));
  ASSERT_TRUE(why.culprit);
  EXPECT_TRUE(why.culprit->is_fewest);
  EXPECT_LE(why.culprit->departures.size(), 3);
  EXPECT_THAT(why.culprit->difference, HasSubstr("internal-error"));

  const Series shrunk = repeated(policies::parse(why.culprit->policy));
  EXPECT_FALSE(run_gate(with_fault(diamond, fault), {.series = {shrunk}}).passed());
  EXPECT_TRUE(run_gate(diamond, {.series = {shrunk}}).passed());
}

TEST(Explain, OnlyDescribesAScheduleThatAgrees) {
  const Explanation why = explain(diamond, policies::sim(3, 2));
  EXPECT_EQ(why.difference, "");
  EXPECT_FALSE(why.culprit);
  EXPECT_EQ(why.timeline.bodies.size(), 5);
}

}  // namespace
}  // namespace hopacsota::sim
