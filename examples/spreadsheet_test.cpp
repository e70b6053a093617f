// A memoizing evaluator that is not Spiral: a spreadsheet whose cells are sums of other cells.

#include <atomic>

#include "sched/query.h"
#include "tool/gtest.h"

namespace {

using namespace hopacsota;

struct Formula {
  long constant = 0;
  std::vector<int> terms = {};
};

sched::Workload evaluation_of(const std::vector<Formula>& sheet, bool has_bug = false) {
  return [=](sched::Engine& engine) {
    std::atomic<int> finished = 0;
    const sched::Query<long(int)> value("cell", [&](sched::Context& context, int cell) {
      long sum = sheet[cell].constant;
      for (const int term : sheet[cell].terms) value.fork(context, term);
      for (const int term : sheet[cell].terms) sum += value(context, term);
      // The bug: a log line holds a count that depends on which cells have finished.
      context.emit(std::tuple(has_bug ? ++finished : 0, cell, sum));
      return sum;
    });
    return value.evaluate(engine, 0).outcome();
  };
}

const std::vector<Formula> diamond = {{0, {1, 2}}, {10, {3}}, {20, {3}}, {6}};

TEST(Spreadsheet, PassesTheGateUnlessItHasTheBug) {
  EXPECT_EQ(sched::execute(evaluation_of(diamond), {}).outcome.output, "42");
  EXPECT_TRUE(tool::passes_gate(evaluation_of(diamond)));
  EXPECT_FALSE(tool::passes_gate(evaluation_of(diamond, true)));
}

TEST(Spreadsheet, FindsTheSameCycleUnderEverySchedule) {
  const sched::Workload circular = evaluation_of({{0, {1, 2}}, {0, {2}}, {0, {1}}});
  EXPECT_TRUE(sched::execute(circular, {}).outcome.diagnostics.starts_with("a cycle: cell(1) -> cell(2) -> cell(1)"));
  EXPECT_TRUE(tool::passes_gate(circular));
}

}  // namespace
