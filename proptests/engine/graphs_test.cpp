// The engine on random programs of the graph evaluator. They are dense with what Spiral programs seldom have: cycles,
// namesakes that answer differently, failures, endless bodies and validations that re-enter themselves.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "sched/testing/test_policies.h"
#include "sim/graph/capture.h"
#include "sim/graph/graph_files.h"

namespace hopacsota::sched::test {
namespace {

Word below(Word bound) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Word>(0, bound)); }
bool one_in(Word odds) { return below(odds) == odds - 1; }

Step any_step(Word node, Word nodes) {
  // Mostly forwards, or nearly every graph would end at a cycle.
  const Word callee = one_in(8) ? below(nodes) : node + 1 + below(nodes - node);
  const Word variant = one_in(3) ? 1 : 0;
  if (callee == nodes) return one_in(4) ? work(below(40)) : print();
  if (one_in(30)) return one_in(4) ? descend(node) : fail();
  if (one_in(10)) return validate(callee, variant);
  return one_in(2) ? await(callee, variant) : fork(callee, variant);
}

Graph any_graph() {
  Graph graph{std::vector<Node>(1 + below(8)), 7};
  for (Word index = 0; index < graph.nodes.size(); ++index) {
    Node& node = graph.nodes[index];
    for (Word count = below(5); count > 0; --count) {
      const Step step = any_step(index, graph.nodes.size());
      node.steps.push_back(one_in(6) ? step.in_variant(below(2)) : step);
    }
    if (one_in(3)) node.prologue = below(2);
    node.answer = one_in(10) ? 1 : 0;
    node.answer_varies = one_in(6);
  }
  if (one_in(6)) {
    // A slow failure, and after it a body that never ends.
    const Word slow = graph.nodes.size();
    graph.nodes.insert(graph.nodes.end(), {{{work(below(80)), fail()}}, {{loop()}}});
    graph.nodes[0].steps.insert(graph.nodes[0].steps.end(), {fork(slow), fork(slow + 1)});
  }
  return graph;
}

/// Dense with cycles, which recover. Nothing announces, and there are no namesakes.
Graph any_recovering_graph() {
  Graph graph{.nodes = std::vector<Node>(1 + below(8)), .nesting_limit = 7, .on_reentry = OnReentry::recover};
  for (Node& node : graph.nodes) {
    for (Word count = below(5); count > 0; --count) {
      const Word callee = below(graph.nodes.size());
      if (one_in(3)) node.steps.push_back(fork(callee));
      node.steps.push_back(one_in(20) ? fail() : one_in(4) ? print() : recover(callee));
    }
  }
  return graph;
}

bool never_ends(const Node& node) { return !node.steps.empty() && node.steps[0].does == Step::Does::loop; }

std::vector<Policy> policies_of(std::uint64_t seed) {
  return {policies::dfs(),        policies::bfs(),        policies::random(seed),
          policies::sim(seed, 2), policies::sim(seed, 5), policies::pct(seed, 2),
          policies::pct(seed, 4), policies::tbb(1),       policies::tbb(2 + seed % 7)};
}

RC_GTEST_PROP(RandomGraphs, HaveTheOutcomeOfInlineUnderEveryPolicy, (std::uint32_t seed)) {
  const Graph graph = one_in(3) ? any_recovering_graph() : any_graph();
  // Later runs meet what an earlier one left, even one that stopped.
  std::vector<Word> roots = {0};
  while (one_in(3)) roots.push_back(below(graph.nodes.size()));
  std::erase_if(roots, [&](Word root) { return never_ends(graph.nodes[root]); });
  const Workload workload = workload_of(graph, roots);
  const Execution oracle = execute(workload, {});
  RC_TAG(oracle.outcome.status.substr(0, oracle.outcome.status.find(' ')));
  for (const Policy& policy : policies_of(seed)) {
    RC_LOG() << policy.spelling << '\n';
    const Execution execution = execute(workload, policy);
    RC_ASSERT(execution.outcome == oracle.outcome);
    RC_ASSERT(execution.statistics.bodies == oracle.statistics.bodies);
    RC_ASSERT(execution.statistics.steps == oracle.statistics.steps);
  }
}

RC_GTEST_PROP(RandomGraphs, HaveOneTaskGraphUnderEveryPolicy, (std::uint32_t seed)) {
  const Workload workload = workload_of(one_in(3) ? any_recovering_graph() : any_graph());
  const sim::Capture oracle = sim::capture(workload);
  RC_PRE(oracle.execution.outcome.status == "ok");
  for (const Policy& policy : policies_of(seed)) {
    RC_LOG() << policy.spelling << '\n';
    RC_ASSERT(sim::json_text(sim::capture(workload, {policy}).graph) == sim::json_text(oracle.graph));
  }
}

}  // namespace
}  // namespace hopacsota::sched::test
