// Cycles that recover, in typed queries: against a plain recursion that follows the rule of docs/library.md and shares
// no code with either engine.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "policies/policies.h"
#include "reports/gate.h"
#include "sched/query.h"
#include "sim/explore/gate.h"

namespace hopacsota::sched {
namespace {

struct Edge {
  enum class Does : std::uint8_t { call, fork, call_if_odd, raise };
  Does does;
  int target;
};
/// The root is node 0.
using CyclicGraph = std::vector<std::vector<Edge>>;

/// What a node calls depends on the values so far, so a value from a wrong place changes the graph too.
template <class Call, class Fork, class Emit>
unsigned value_of(const CyclicGraph& graph, int node, Call call, Fork fork, Emit emit) {
  unsigned value = node;
  for (const auto [does, target] : graph[node]) {
    if (does == Edge::Does::raise) throw std::range_error("raised");
    if (does == Edge::Does::fork) fork(target);
    if (does == Edge::Does::call || (does == Edge::Does::call_if_odd && value % 2 == 1))
      value = 31 * value + call(target);
  }
  emit(fmt::format("{} = {}\n", node, value));
  return value;
}

std::string cycle_line(const std::vector<int>& members) { return fmt::format("cycle {}\n", fmt::join(members, " ")); }

class ByTheRule {
 public:
  explicit ByTheRule(const CyclicGraph& graph) : graph_(graph) {
    try {
      call(0);
    } catch (const std::range_error&) {
      status = "failed";
    }
  }

  std::string status = "ok";
  std::string prints;

 private:
  unsigned call(int node) {
    if (const auto open = std::ranges::find(open_, node); open != open_.end()) {
      prints += cycle_line({open, open_.end()});
      return 1000 + (open_.end() - open);
    }
    if (!values_.contains(node)) {
      open_.push_back(node);
      const auto fork = [&](int other) { return std::ranges::count(open_, other) == 0 ? call(other) : 0; };
      values_[node] = value_of(
          graph_, node, [&](int other) { return call(other); }, fork, [&](const std::string& line) { prints += line; });
      open_.pop_back();
    }
    return values_[node];
  }

  const CyclicGraph& graph_;
  std::vector<int> open_;
  std::map<int, unsigned> values_;
};

Workload queries_of(const CyclicGraph& graph) {
  return [graph](Engine& engine) {
    const Query<unsigned(int)> value("node",
                                     [&](Context& context, int node) {
                                       return value_of(
                                           graph, node, [&](int other) { return value(context, other); },
                                           [&](int other) { value.fork(context, other); },
                                           [&](const std::string& line) { context.emit(line); });
                                     },
                                     {.on_cycle = [&](Context& context, const Cycle& cycle, int /*node*/) {
                                       context.emit(cycle_line(value.keys_in(cycle.members)));
                                       return 1000 + static_cast<unsigned>(cycle.members.size());
                                     }});
    return value.evaluate(engine, 0).outcome();
  };
}

sim::GateResult gate_by_the_rule(const CyclicGraph& graph, sim::Sweep sweep) {
  const auto judge = [rule = ByTheRule(graph)](const Outcome& outcome) -> std::optional<std::string> {
    if (outcome.status == rule.status && outcome.prints == rule.prints) return std::nullopt;
    return fmt::format("the rule gives:\n{}and inline:\n{}", rule.prints, outcome.prints);
  };
  sweep.jobs = 1;
  return sim::run_gate({{.name = "graph", .prepare = [&] { return queries_of(graph); }, .judge = judge}}, sweep);
}

int number_below(int bound) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, bound)); }

CyclicGraph any_cyclic_graph(bool calls_what_it_forks) {
  CyclicGraph graph(2 + number_below(9));
  for (std::vector<Edge>& edges : graph) {
    for (int count = 1 + number_below(3); count > 0; --count) {
      const int target = number_below(static_cast<int>(graph.size()));
      const auto does = static_cast<Edge::Does>(number_below(number_below(15) == 14 ? 4 : 3));
      edges.insert(does == Edge::Does::fork ? edges.begin() : edges.end(), {does, target});
      if (does == Edge::Does::fork && calls_what_it_forks) edges.push_back({Edge::Does::call, target});
    }
  }
  return graph;
}

RC_GTEST_PROP(CyclicGraphs, FollowTheRuleUnderEveryPolicy, (std::uint32_t seed, bool calls_what_it_forks)) {
  const CyclicGraph graph = any_cyclic_graph(calls_what_it_forks);
  std::vector<sim::Series> series = sim::seeded_series({seed, 3});
  for (const Policy& policy : {policies::dfs(), policies::bfs(), policies::tbb(1), policies::tbb(2 + seed % 2)})
    series.push_back(sim::repeated(policy));
  const sim::GateResult result = gate_by_the_rule(graph, {.series = series});
  RC_LOG() << reports::gate_text(result);
  RC_CLASSIFY(ByTheRule(graph).prints.find("cycle") != std::string::npos, "a cycle");
  RC_CLASSIFY(!result.total().restarts.empty(), "a restart");
  RC_ASSERT(result.passed());
  if (calls_what_it_forks) RC_ASSERT(result.total().restarts.empty());
}

/// The root forks nodes 1 and 2, so that either may start first. Each then calls, forks or ignores each of the two.
TEST(CyclicGraphs, OfTwoNodesFollowTheRuleUnderEverySchedule) {
  std::uint64_t restarts = 0;
  for (int choices = 0; choices < 81; ++choices) {
    CyclicGraph graph = {{{Edge::Does::fork, 1}, {Edge::Does::fork, 2}}, {}, {}};
    for (int pair = 0, rest = choices; pair < 4; ++pair, rest /= 3) {
      if (rest % 3 < 2) graph[1 + pair / 2].push_back({static_cast<Edge::Does>(rest % 3), 1 + pair % 2});
    }
    const sim::GateResult result = gate_by_the_rule(graph, {.series = {}, .exhaustive = sim::Exhaustive{2}});
    ASSERT_TRUE(result.passed()) << choices << '\n' << reports::gate_text(result);
    restarts += result.total().restarts["cycle"];
  }
  EXPECT_GT(restarts, 0);
}

/// Every graph of calls between three nodes, any of which may start first.
TEST(CyclicGraphs, OfThreeNodesFollowTheRuleUnderEverySchedule) {
  for (unsigned calls = 0; calls < 64; ++calls) {
    CyclicGraph graph(4);
    for (int node = 1; node <= 3; ++node) graph[0].push_back({Edge::Does::fork, node});
    for (int pair = 0; pair < 6; ++pair) {
      if ((calls >> pair & 1U) != 0)
        graph[1 + pair / 2].push_back({Edge::Does::call, 1 + (pair / 2 + 1 + pair % 2) % 3});
    }
    const sim::GateResult result = gate_by_the_rule(graph, {.series = {}, .exhaustive = sim::Exhaustive{1}});
    ASSERT_TRUE(result.passed()) << calls << '\n' << reports::gate_text(result);
  }
}

}  // namespace
}  // namespace hopacsota::sched
