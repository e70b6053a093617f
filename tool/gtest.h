#pragma once

// The gate as an assertion of Google Test, which the includer links.

#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "tool/assertion.h"

namespace hopacsota::tool {

/// `EXPECT_TRUE(passes_gate(workload))` holds if every schedule of the plan has the outcome of `inline`. A failure
/// gives the shrunk schedule, and a command that runs just that one. A workload that gave the scheduler no choice
/// passes with a warning on stdout.
///
/// These variables of the environment outrank the plan: `HOPACSOTA_SEEDS`, `HOPACSOTA_FIRST_SEED`,
/// `HOPACSOTA_TIME_BUDGET`, `HOPACSOTA_TIMEOUT`, and `HOPACSOTA_SCHEDULE`, which leaves no other run.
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
  if (!gate.has_passed) return ::testing::AssertionFailure() << '\n' << gate.text;
  std::fputs(gate.text.c_str(), stdout);
  return ::testing::AssertionSuccess();
}

}  // namespace hopacsota::tool
