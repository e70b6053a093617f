#include <gmock/gmock.h>

#include <array>
#include <map>
#include <thread>

#include "sched/dispatch/lead.h"
#include "sched/query.h"
#include "sched/testing/test_policies.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched::test {
namespace {

using testing::HasSubstr;

/// Many callers that share a few callees.
Graph contended() {
  Graph graph{std::vector<Node>(25)};
  for (Word caller = 1; caller <= 20; ++caller) {
    graph.nodes[0].steps.push_back(fork(caller));
    graph.nodes[caller].steps = {await(21 + caller % 4), print(), fork(21 + caller % 3)};
  }
  for (Word callee = 21; callee < 25; ++callee) graph.nodes[callee] = {{work(2), print()}, {}, callee};
  return graph;
}

void run_counted(const Graph& graph, const Policy& policy, Counters& counters) {
  execute([&](Engine& engine) { return evaluate(engine, graph, counters); }, policy);
}

TEST(Dispatcher, RunsEachKeyOnce) {
  for (const Policy& policy : many_policies()) {
    Counters counters;
    run_counted(contended(), policy, counters);
    EXPECT_EQ(counters.started, 25) << policy.spelling;
  }
}

TEST(Dispatcher, UnwindsEveryBodyThatARunLeavesUnfinished) {
  const Graph graph{{{{fork(1), fork(2), await(3)}}, {{work(50), fail()}}, {{await(3)}}, {{loop()}}}};
  for (const Policy& policy : many_policies()) {
    Counters counters;
    run_counted(graph, policy, counters);
    EXPECT_EQ(counters.alive, 0) << policy.spelling;
  }
}

TEST(Dispatcher, GivesTheCursorHalfOfOneWorker) {
  Counters counters;
  run_counted({{{{fork(1), loop()}}, {{work(1000), fail()}}}}, policies::dfs(), counters);
  EXPECT_LT(counters.polls, 2100);
}

TEST(Dispatcher, CapsTheBodiesAheadOfTheCursor) {
  Counters counters;
  run_counted({{{{fork(1), fork(2)}}, {{fail()}}, {{descend(2)}}}}, policies::dfs(), counters);
  EXPECT_GT(counters.started, Lead::first_bodies);
  EXPECT_LT(counters.started, Lead::first_bodies + 10);
}

TEST(Lead, LetsClosedBodiesEarnMoreAheadUpToACap) {
  Counters counters;
  const Graph graph;
  const NodeKind kind("node", OnReentry::cycle_if_awaited, graph, counters);
  Binding binding{Key(0, kind, {})};
  const auto room_after = [&](std::ptrdiff_t closed) {
    Lead lead(0, 3);
    Cell cell(binding.key, binding);
    for (std::ptrdiff_t count = 0; count < closed; ++count) lead.closed(cell);
    Lead::Tally one;
    std::ptrdiff_t room = -1;
    for (; !lead.is_full(); ++room) lead.add(one = {.bodies = 1});
    return room;
  };
  EXPECT_EQ(room_after(10), Lead::first_bodies + 30);
  EXPECT_EQ(room_after(Lead::most_bodies), Lead::most_bodies);
}

TEST(Dispatcher, CapsTheBytesAheadOfTheCursor) {
  Counters counters;
  run_counted({{{{fork(1), fork(2)}}, {{fail()}}, {{hold(200), descend(2)}}}}, policies::dfs(), counters);
  EXPECT_EQ(counters.started, 5);
}

TEST(Dispatcher, DoesNotCountMemoryThatWasFreed) {
  Graph graph{std::vector<Node>(12)};
  graph.nodes[1].steps = {fail()};
  for (Word node = 1; node < graph.nodes.size(); ++node) graph.nodes[0].steps.push_back(fork(node));
  for (Word node = 2; node < graph.nodes.size(); ++node) graph.nodes[node].steps = {hold(200), hold(0)};
  Counters counters;
  run_counted(graph, policies::dfs(), counters);
  EXPECT_EQ(counters.started, graph.nodes.size());
}

TEST(Dispatcher, NestsDeeperThanAnyStack) {
  Graph graph{std::vector<Node>(1500), 2000};
  for (Word node = 0; node + 1 < graph.nodes.size(); ++node) graph.nodes[node].steps = {await(node + 1)};
  const Outcome oracle = execute(workload_of(graph), {}).outcome;
  EXPECT_EQ(oracle.status, "ok");
  EXPECT_EQ(execute(workload_of(graph), policies::tbb(2)).outcome, oracle);
}

TEST(Dispatcher, ServesBuildsSideBySide) {
  const Workload workload = workload_of(contended());
  const Outcome oracle = execute(workload, {}).outcome;
  std::array<std::jthread, 3> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (const Policy& policy : many_policies(3)) EXPECT_EQ(execute(workload, policy).outcome, oracle);
    });
  }
}

TEST(Dispatcher, CountsWhatASimulationExercised) {
  const Coverage coverage = execute(workload_of(contended()), policies::sim(1, 4)).statistics.coverage;
  EXPECT_GT(coverage.choices, 0);
  EXPECT_GT(coverage.parks, 0);
  EXPECT_GT(coverage.foreign_claims, 0);
  EXPECT_GT(coverage.preemptions, 0);
  EXPECT_EQ(execute(workload_of(contended()), policies::bfs()).statistics.coverage.parks, 0);
}

TEST(Dispatcher, CountsNoChoiceInAChainOfCalls) {
  const Workload chain = workload_of({{{{await(1), print()}}, {{await(2), print()}}, {{print()}}}});
  for (const Policy& policy : many_policies(5))
    EXPECT_EQ(execute(chain, policy).statistics.coverage.choices, 0) << policy.spelling;
}

TEST(Dispatcher, GivesTheRootsOfTwoRunsTheirOwnIdentities) {
  struct Identities : EventConsumer {
    void consume(const Event& event) override {
      if (event.type == Event::Type::claimed) seen.insert(event.identity);
    }
    std::set<std::uint32_t> seen;
  };
  const Workload twice = [](Engine& engine) {
    for (int run = 0; run < 2; ++run) Query<void()>("root", [](Context&) {}).evaluate(engine);
    return Outcome{};
  };
  for (const Policy& policy : policies::parse_list("inline,dfs")) {
    Identities identities;
    execute(twice, policy, &identities);
    EXPECT_EQ(identities.seen.size(), 2);
  }
}

TEST(Dispatcher, PrintsTheWaitForGraphOfAStall) {
  struct Hasty : Dispatcher {
    using Dispatcher::Dispatcher;
    bool has_answer_now(const Cell& /*cell*/) const override { return false; }
  };
  struct LostWakeUp : Parts {
    std::unique_ptr<Dispatcher> make_dispatcher(Monitor& monitor, const Policy& policy, Driver& driver,
                                                ReadyQueue& ready) const override {
      return std::make_unique<Hasty>(monitor, policy, driver, ready);
    }
  };
  std::string message;
  for (std::uint64_t seed = 0; seed < 200 && message.empty(); ++seed) {
    try {
      execute_with(LostWakeUp(), workload_of({{{{fork(1), await(1)}}, {}}}), policies::sim(seed, 2), nullptr);
    } catch (const InternalError& error) {
      message = error.what();
    }
  }
  EXPECT_THAT(message,
              HasSubstr("node `n0.0/0` (graph:0:1) waits at graph:1 for node `n1.0/0` (graph:1:1), which has"));
}

TEST(Dispatcher, RefusesABodyThatLeavesItsCellEmpty) {
  struct Forgetful : Kind<int> {
    Forgetful() : Kind("forgetful") {}
    void run(Body& /*body*/, Words /*key*/, Owner<int> /*owner*/) const override {}
  };
  const Workload workload = [](Engine& engine) {
    engine.run("forget", Forgetful());
    return Outcome{};
  };
  EXPECT_THROW(execute(workload, {}), InternalError);
  EXPECT_THROW(execute(workload, policies::bfs()), InternalError);
}

/// The canonical events, with keys in place of body numbers. It also checks that workers hold one body at a time.
class CanonicalLog final : public EventConsumer {
 public:
  void consume(const Event& event) override {
    if (event.type == Event::Type::claimed) {
      names_[event.body] = event.kind->describe(event.key).name;
    } else if (event.type == Event::Type::entered) {
      EXPECT_TRUE(held.try_emplace(event.worker, event.body).second);
    } else if (event.type == Event::Type::left) {
      EXPECT_EQ(held[event.worker], event.body);
      held.erase(event.worker);
    } else if (event.type >= Event::Type::expanded) {
      text += fmt::format("{} {} {} {}\n", static_cast<int>(event.type), names_.at(event.body), names_[event.other],
                          event.cost.steps);
    }
  }

  std::string text;
  std::map<std::uint32_t, BodyId> held;

 private:
  std::map<BodyId, std::string> names_;
};

TEST(Events, AreCanonicalUnderEveryPolicy) {
  Graph graph = contended();
  graph.nodes[21].prologue = 1;
  graph.nodes[7].steps.push_back(await(22, 1));
  CanonicalLog oracle;
  execute(workload_of(graph), {}, &oracle);
  EXPECT_FALSE(oracle.text.empty());
  for (const Policy& policy : many_policies(5)) {
    CanonicalLog log;
    execute(workload_of(graph), policy, &log);
    EXPECT_EQ(log.text, oracle.text) << policy.spelling;
    EXPECT_TRUE(log.held.empty()) << policy.spelling;
  }
}

}  // namespace
}  // namespace hopacsota::sched::test
