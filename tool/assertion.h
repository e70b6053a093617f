#pragma once

// All of `passes_gate` that needs no Google Test.

#include <string>

#include "sched/engine.h"
#include "tool/sweep_plan.h"

namespace hopacsota::tool {

struct GateAssertion {
  bool has_passed = false;
  /// Why it failed, or why its pass is worth little; in whole lines.
  std::string text;
  /// `HOPACSOTA_SCHEDULE` names another gate of the test, so nothing ran.
  bool is_left_out = false;
};

/// The `number`th gate of a test, from 1.
GateAssertion assert_gate(const sched::Workload& workload, SweepPlan plan, const std::string& test, int number);

}  // namespace hopacsota::tool
