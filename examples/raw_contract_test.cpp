// A memoizing evaluator that is not Spiral: a spreadsheet whose cells are sums of other cells.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "policies/parse.h"
#include "reports/explanation.h"
#include "reports/gate.h"
#include "sim/explore/explain.h"
#include "sim/explore/gate.h"
#include "sim/graph/capture.h"
#include "sim/graph/study.h"

namespace {

using namespace hopacsota;

struct Formula {
  long constant = 0;
  std::vector<sched::Word> terms = {};
};
using Sheet = std::vector<Formula>;

/// A body is the evaluation of one cell, and its key is the cell's number.
class CellKind final : public sched::Kind<long> {
 public:
  CellKind(const Sheet& sheet, bool has_bug) : Kind("cell"), sheet_(sheet), has_bug_(has_bug) {}

  void run(sched::Body& body, sched::Words key, sched::Owner<long> owner) const override {
    const Formula& formula = sheet_[key[0]];
    long value = formula.constant;
    for (const sched::Word term : formula.terms) body.fork(*this, std::array{term});
    for (const sched::Word term : formula.terms) value += body.await_result(*this, std::array{term});
    body.spend(10);
    // The bug: a log line holds a count that depends on which cells have finished.
    const std::string number = has_bug_ ? std::to_string(++finished_) + ". " : "";
    body.emit(0, body.lasting().copy_text(number + describe(key).name + " = " + std::to_string(value) + "\n"));
    std::move(owner).fill(0, value);
  }

  sched::Description describe(sched::Words key) const override { return {"A" + std::to_string(key[0]), {}}; }

 private:
  const Sheet& sheet_;
  bool has_bug_;
  mutable std::atomic<int> finished_ = 0;
};

sched::Workload evaluation_of(const Sheet& sheet, bool has_bug = false) {
  return [=](sched::Engine& engine) {
    const CellKind cells(sheet, has_bug);
    const sched::Merged<long> merged = engine.run("evaluate", cells, std::array<sched::Word, 1>{0});
    sched::Outcome outcome;
    for (const sched::Effect& effect : merged.effects) outcome.prints += effect.text;
    if (merged.stop) {
      outcome.status = "circular at " + cells.describe(merged.stop->path.back().key).name;
    } else {
      outcome.output = std::to_string(*merged.result);
    }
    return outcome;
  };
}

const Sheet diamond = {{0, {1, 2}}, {10, {3}}, {20, {3}}, {6}};

TEST(Spreadsheet, PassesTheGate) {
  const sim::GateResult result = sim::run_gate(evaluation_of(diamond));
  EXPECT_TRUE(result.passed()) << reports::gate_text(result);
  EXPECT_EQ(sched::execute(evaluation_of(diamond), policies::parse("tbb")).outcome.output, "42");
}

TEST(Spreadsheet, FindsTheSameCycleUnderEverySchedule) {
  const sim::GateResult result = sim::run_gate(evaluation_of({{0, {1, 2}}, {0, {2}}, {0, {1}}}));
  EXPECT_TRUE(result.passed()) << reports::gate_text(result);
  EXPECT_EQ(result.programs[0].status, "circular at A1");
}

TEST(Spreadsheet, HasItsBugCaughtAndExplained) {
  const sched::Workload buggy = evaluation_of(diamond, true);
  const sim::GateResult result = sim::run_gate(buggy, {.series = sim::seeded_series({})});
  ASSERT_FALSE(result.passed());
  const sim::Explanation why = sim::explain(buggy, policies::parse(result.programs[0].failures[0].policy));
  ASSERT_TRUE(why.culprit.has_value());
  EXPECT_LE(why.culprit->departures.size(), 2U) << reports::explanation_text(why);
}

TEST(Spreadsheet, HasItsParallelismStudied) {
  const sim::Study study = sim::study(sim::capture(evaluation_of(diamond)).graph);
  EXPECT_EQ(study.work, 40U);
  EXPECT_EQ(study.span, 30U);
}

}  // namespace
