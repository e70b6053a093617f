#include "sim/graph/capture.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "policies/parse.h"
#include "sched/testing/test_graph.h"
#include "sim/graph/graph_files.h"
#include "sim/graph/study.h"

namespace hopacsota::sim {
namespace {

namespace test = sched::test;

std::uint32_t below(std::uint32_t bound) { return *rc::gen::resize(100, rc::gen::inRange<std::uint32_t>(0, bound)); }

/// A node awaits only later ones, so few programs have a cycle.
test::Graph random_program() {
  test::Graph program;
  const std::uint32_t size = 1 + below(12);
  for (std::uint32_t index = 0; index < size; ++index) {
    test::Node& node = program.nodes.emplace_back();
    if (index > 0 && below(3) == 0) node.prologue = below(3);
    for (std::uint32_t count = below(5); count > 0; --count) {
      const std::uint32_t target = below(size);
      const std::uint32_t variant = below(2);
      node.steps.push_back(target > index && below(2) == 0 ? test::await(target, variant)
                                                           : test::fork(target, variant));
      node.steps.push_back(test::work(below(4)));
    }
  }
  return program;
}

TEST(Capture, HasEveryReferenceAtItsOffset) {
  const test::Graph program{{{{test::work(3), test::fork(1), test::await(2)}}, {{test::fork(2)}}, {{test::work(9)}}}};
  const TaskGraph graph = capture(test::workload_of(program)).graph;
  EXPECT_EQ(std::vector(graph.shape.references(0).begin(), graph.shape.references(0).end()),
            (std::vector<Reference>{{5, 1, Need::fork}, {6, 2, Need::await}}));
  EXPECT_EQ(study(graph).work, 17);
  EXPECT_EQ(study(graph).span, 16);
  EXPECT_EQ(capture(test::workload_of(program), {.stepless_phases = {"evaluate"}}).graph.shape.size(), 0);
}

RC_GTEST_PROP(Capture, GivesTheSameGraphUnderEveryPolicy, ()) {
  const test::Graph program = random_program();
  const Capture oracle = capture(test::workload_of(program));
  RC_PRE(oracle.execution.outcome.status == "ok");
  RC_ASSERT(oracle.graph.shape.work() == oracle.execution.statistics.steps);
  const std::string seed = std::to_string(below(1000));
  for (const sched::Policy& policy :
       policies::parse_list("dfs,bfs,tbb:3,random:" + seed + ",sim:" + seed + ":3,pct:" + seed + ":2")) {
    RC_ASSERT(json_text(capture(test::workload_of(program), {policy}).graph) == json_text(oracle.graph));
  }
}

}  // namespace
}  // namespace hopacsota::sim
