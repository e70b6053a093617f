#include <gmock/gmock.h>

#include <cstdlib>
#include <mutex>
#include <regex>
#include <set>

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

TEST_F(Assertion, NamesAVariableThatMakesNoSense) {
  set("HOPACSOTA_SCHEDULE", "depart:0:evaluate:999-1");
  EXPECT_THAT(passes_gate(test::numbering(false)).message(), HasSubstr("is no schedule of this build"));
  set("HOPACSOTA_SEEDS", "many");
  EXPECT_THAT(passes_gate(test::numbering(false)).message(), HasSubstr("HOPACSOTA_SEEDS: `many` is not"));
}

}  // namespace
}  // namespace hopacsota::tool
