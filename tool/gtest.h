#pragma once

// The gate as an assertion of Google Test, which the includer links.

#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "tool/assertion.h"

namespace hopacsota::tool {

/// Fails a test that has gates, but ran none of them. Only its end shows that.
class LeftOutGates final : public ::testing::EmptyTestEventListener {
 public:
  static void count(const GateAssertion& gate) {
    static LeftOutGates* const listener = [] {
      auto* made = new LeftOutGates;
      ::testing::UnitTest::GetInstance()->listeners().Append(made);
      return made;
    }();
    (gate.is_left_out ? listener->has_left_out_ : listener->has_run_) = true;
  }

 private:
  void OnTestEnd(const ::testing::TestInfo& test) override {
    if (has_left_out_ && !has_run_ && test.result()->Passed())
      ADD_FAILURE_AT(test.file(), test.line()) << "HOPACSOTA_SCHEDULE names none of this test's gates, so none ran";
    has_left_out_ = has_run_ = false;
  }

  bool has_left_out_ = false;
  bool has_run_ = false;
};

/// `EXPECT_TRUE(passes_gate(workload))` holds if every schedule of the plan has the outcome of `inline`. A failure
/// gives the shrunk schedule, and a command that runs just that one. A workload that gave the scheduler no choice
/// passes with a warning on stdout.
///
/// These variables of the environment outrank the plan: `HOPACSOTA_SEEDS`, `HOPACSOTA_FIRST_SEED`,
/// `HOPACSOTA_TIMEOUT`, `HOPACSOTA_SCHEDULE`, which leaves no other run, and `HOPACSOTA_TIME_BUDGET`, which seeds fill
/// unless `HOPACSOTA_SEEDS` counts them or the plan is a search without seeds.
inline ::testing::AssertionResult passes_gate(const sched::Workload& workload, SweepPlan plan = {}) {
  const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
  if (test == nullptr) return ::testing::AssertionFailure() << "`passes_gate` is called outside a test";
  // A property of the test counts its gates, so that `--gtest_repeat` starts from 1 again.
  const std::string counter = "hopacsota_gates";
  int number = 1;
  for (int index = 0; index < test->result()->test_property_count(); ++index) {
    const ::testing::TestProperty& property = test->result()->GetTestProperty(index);
    if (property.key() == counter) number += std::stoi(property.value());
  }
  ::testing::Test::RecordProperty(counter, number);
  const std::string name = std::string(test->test_suite_name()) + '.' + test->name();
  const GateAssertion gate = assert_gate(workload, std::move(plan), name, number);
  LeftOutGates::count(gate);
  if (!gate.has_passed) return ::testing::AssertionFailure() << '\n' << gate.text;
  std::fputs(gate.text.c_str(), stdout);
  return ::testing::AssertionSuccess();
}

}  // namespace hopacsota::tool
