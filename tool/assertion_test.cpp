#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <mutex>
#include <regex>
#include <set>

#include "policies/policies.h"
#include "tool/gtest.h"
#include "tool/test_workloads.h"

namespace hopacsota::tool {
namespace {

using testing::HasSubstr;

class Assertion : public testing::Test {
 protected:
  void set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
    names_.push_back(name);
  }

 private:
  void TearDown() override {
    for (const char* name : names_) unsetenv(name);
  }

  std::vector<const char*> names_;
};

TEST_F(Assertion, GivesAShrunkScheduleThatFailsAgainInItsOwnGate) {
  EXPECT_TRUE(passes_gate(test::numbering(false)));
  const testing::AssertionResult failure = passes_gate(test::numbering(true));
  ASSERT_FALSE(failure);
  const std::string text = failure.message();
  EXPECT_THAT(text, HasSubstr("to 2 departures from canonical order"));
  EXPECT_THAT(text, HasSubstr("The first line that differs comes from part(1)"));
  std::smatch command;
  ASSERT_TRUE(
      std::regex_search(text, command, std::regex(R"(HOPACSOTA_SCHEDULE=(depart:\S+@2) .* --gtest_filter=(\S+))")));
  EXPECT_EQ(command[2], "Assertion.GivesAShrunkScheduleThatFailsAgainInItsOwnGate");

  set("HOPACSOTA_SCHEDULE", command[1]);
  EXPECT_THAT(assert_gate(test::numbering(true), {}, "A.B", 1).text, HasSubstr("leaves out gate 1"));
  EXPECT_THAT(assert_gate(test::numbering(true), {}, "A.B", 2).text, HasSubstr("FAILED: 1 of 1 program, 2 runs"));
  EXPECT_TRUE(assert_gate(test::numbering(false), {}, "A.B", 2).has_passed);
}

TEST_F(Assertion, WarnsOfAWorkloadThatGaveNoChoice) {
  testing::internal::CaptureStdout();
  EXPECT_TRUE(passes_gate([](sched::Engine& /*engine*/) { return sched::Outcome(); }));
  EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr("gave the scheduler no choice"));
}

TEST_F(Assertion, FailsWhatItLeftUnchecked) {
  const SweepPlan cut_short{.is_exhaustive = true, .bounds = {.most_schedules = 2}};
  EXPECT_THAT(passes_gate(test::numbering(false), cut_short).message(), HasSubstr("UNCHECKED"));
}

TEST_F(Assertion, TakesItsSeedsAndItsBudgetFromTheEnvironment) {
  std::mutex mutex;
  std::set<std::uint64_t> salts;
  const auto salted = [&, workload = test::numbering(false)](sched::Engine& engine) {
    const std::lock_guard lock(mutex);
    salts.insert(engine.salt());
    return workload(engine);
  };
  set("HOPACSOTA_FIRST_SEED", "700");
  set("HOPACSOTA_SEEDS", "3");
  EXPECT_TRUE(passes_gate(salted, {.seed_count = 50}));
  EXPECT_THAT(std::vector(salts.lower_bound(10), salts.end()), testing::ElementsAre(700, 701, 702));
  // These would never end.
  set("HOPACSOTA_SEEDS", "1000000000000");
  set("HOPACSOTA_TIME_BUDGET", "0.01s");
  EXPECT_THAT(passes_gate(salted).message(), testing::Not(HasSubstr("FAIL")));
}

TEST_F(Assertion, SweepsBeyondItsPlanUnderABudgetFromTheEnvironment) {
  const sched::Workload differs_late = [](sched::Engine& engine) {
    return sched::Outcome{"ok", engine.salt() >= 20 ? "stray" : "", {}, {}};
  };
  for (const SweepPlan& plan : {SweepPlan{.seed_count = 5}, SweepPlan{.policies = {policies::dfs()}}}) {
    set("HOPACSOTA_TIME_BUDGET", "");
    EXPECT_TRUE(passes_gate(differs_late, plan));
    set("HOPACSOTA_TIME_BUDGET", "1h");
    EXPECT_THAT(passes_gate(differs_late, plan).message(), HasSubstr(":20"));
  }
}

TEST_F(Assertion, NamesAFieldOfThePlanThatMakesNoSense) {
  const std::vector<std::pair<SweepPlan, std::string>> plans = {
      {{.policies = {policies::sim(0, 0)}}, "policies"},
      {{.policies = {{.spelling = "dfs", .mode = sched::Policy::Mode::threads, .make_scheduler = nullptr}}},
       "policies"},
      {{.seed_count = UINT64_MAX, .seconds = 0.1}, "seed_count"},
      {{.policies = {sched::Policy{}}, .repeat = 0, .seconds = 0.1}, "repeat"},
      {{.is_exhaustive = true, .bounds = {.most_schedules = 0}}, "bounds.most_schedules"},
      {{.seconds = 0}, "seconds"},
      {{.shard = {0, 0}}, "shard.count"},
      {{.shard = {5, 2}}, "shard.number"},
      {{.jobs = UINT64_MAX}, "jobs"},
      {{.timeout = 0}, "timeout"},
      {{.timeout = NAN}, "timeout"}};
  for (const auto& [plan, field] : plans)
    EXPECT_THAT(passes_gate(test::numbering(false), plan).message(), HasSubstr("the plan's `" + field + '`'));
}

TEST_F(Assertion, ShrinksAScheduleThatThrowsAnything) {
  EXPECT_THAT(passes_gate(test::calling(test::throw_out_of_order)).message(),
              testing::AllOf(HasSubstr("an exception of type int"), HasSubstr("HOPACSOTA_SCHEDULE=depart:")));
}

TEST_F(Assertion, FailsAWorkloadThatThrowsEverywhere) {
  const sched::Workload throws = test::calling([](bool) { throw std::runtime_error("no input"); });
  EXPECT_THAT(passes_gate(throws).message(), HasSubstr("std::runtime_error: no input"));
}

class AssertionDeathTest : public Assertion {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(AssertionDeathTest, RepeatsACrashAsItDoesAFailure) {
  EXPECT_DEATH(passes_gate(test::calling([](bool) { std::abort(); })), "HOPACSOTA_SCHEDULE=inline,dfs@");
  const sched::Workload aborts_later = [builds = std::make_shared<int>()](sched::Engine& /*engine*/) {
    if (++*builds == 2) std::abort();
    return sched::Outcome{};
  };
  EXPECT_DEATH(passes_gate(aborts_later, {.policies = {policies::tbb(2)}}),
               "HOPACSOTA_SCHEDULE=tbb:2@.* --gtest_repeat=100\n");
}

TEST_F(AssertionDeathTest, FailsATestThatLacksTheChosenGate) {
  const auto run_one_gate = [] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execl("/proc/self/exe", "test", "--gtest_filter=Assertion.HasOneGate", nullptr);
  };
  set("HOPACSOTA_SCHEDULE", "dfs@1");
  EXPECT_EXIT(run_one_gate(), testing::ExitedWithCode(0), "PASSED  . 1 test");
  set("HOPACSOTA_SCHEDULE", "dfs@2");
  EXPECT_EXIT(run_one_gate(), testing::ExitedWithCode(1), "HOPACSOTA_SCHEDULE names none of this test's gates");
}

TEST_F(Assertion, HasOneGate) { EXPECT_TRUE(passes_gate(test::numbering(false))); }

TEST_F(Assertion, NamesAVariableThatMakesNoSense) {
  set("HOPACSOTA_SCHEDULE", "depart:0:evaluate:999-1");
  EXPECT_THAT(passes_gate(test::numbering(false)).message(), HasSubstr("is no schedule of this build"));
  set("HOPACSOTA_SEEDS", "many");
  EXPECT_THAT(passes_gate(test::numbering(false)).message(), HasSubstr("HOPACSOTA_SEEDS: `many` is not"));
}

}  // namespace
}  // namespace hopacsota::tool
