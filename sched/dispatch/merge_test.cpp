#include "sched/testing/test_policies.h"

namespace hopacsota::sched::test {
namespace {

std::uint64_t restarts_among_policies(const Graph& graph, const std::string& cause) {
  std::uint64_t restarts = 0;
  for (const Policy& policy : many_policies())
    restarts += execute(workload_of(graph), policy).statistics.restarts[cause];
  return restarts;
}

TEST(Merge, ExpandsASharedBodyUnderItsFirstCanonicalCaller) {
  const Outcome outcome = same_everywhere(
      {{{{fork(1), print(), fork(2)}}, {{print(), fork(3), print()}}, {{fork(3), print()}}, {{print()}}}});
  EXPECT_EQ(outcome.prints, "n1.0/0@0 n3.0/0@0 n1.0/0@2 n0.0/0@1 n2.0/0@1 ");
  EXPECT_EQ(outcome.output, "n0.0/0 carried 0 #0 #1\nn1.0/0 carried 0 #2\nn2.0/0 carried 0 #2\nn3.0/0 carried 0\n");
}

TEST(Merge, ReportsTheFirstCanonicalFailureAndDropsWhatFollows) {
  const Outcome outcome = same_everywhere(
      {{{{fork(1), print(), fork(2), fail()}}, {{print(), work(5), await(3)}}, {{print(), fail()}}, {{fail()}}}});
  EXPECT_EQ(outcome.status, "failed in n3.0/0");
  EXPECT_EQ(outcome.prints, "n1.0/0@0 ");
  EXPECT_EQ(outcome.diagnostics, "n0.0/0 at \nn1.0/0 at graph:0\nn3.0/0 at graph:102\n");
}

TEST(Merge, EndsWhenAnEarlyBodyFailsAndLaterOnesNeverEnd) {
  EXPECT_EQ(same_everywhere({{{{fork(1), fork(2), loop()}}, {{work(100), fail()}}, {{loop()}}}}).status,
            "failed in n1.0/0");
}

TEST(Merge, StopsAtTheFirstBodyPastTheTotal) {
  const Outcome outcome =
      same_everywhere({.nodes = {{{fork(1), fork(2), fork(3)}}, {{fork(3)}}, {{loop()}}, {}}, .most = {.bodies = 2}});
  EXPECT_EQ(outcome.status, "3 bodies, 3 steps, 0 MiB");
  EXPECT_EQ(outcome.diagnostics, "n0.0/0 at \nn2.0/0 at graph:1\n");
}

TEST(Merge, CountsAnOpenBodyAsItWasAtItsReference) {
  const std::vector<Node> nodes = {
      {{work(9), fork(1), work(50), fork(2), work(500)}}, {{hold(3), fork(2), hold(1)}}, {}};
  EXPECT_EQ(same_everywhere({.nodes = nodes, .most = {.steps = 13}}).status, "2 bodies, 14 steps, 1 MiB");
  EXPECT_EQ(same_everywhere({.nodes = nodes, .most = {.bytes = 2 << 20}}).status, "2 bodies, 13 steps, 3 MiB");
  EXPECT_EQ(same_everywhere({.nodes = nodes, .most = {.steps = 14, .bytes = 4 << 20}}).status, "ok");
}

TEST(Merge, KeepsItsTotalsFromRunToRun) {
  const Graph graph{.nodes = {{{fork(2)}}, {{fork(3)}}, {}, {}}, .most = {.bodies = 1}};
  EXPECT_EQ(same_everywhere(workload_of(graph, {0, 1})).status, "2 bodies, 2 steps, 0 MiB");
}

TEST(Merge, FindsACycleWhereCanonicalOrderClosesIt) {
  const Outcome outcome = same_everywhere({{{{fork(1), fork(2)}}, {{await(2)}}, {{await(1)}}}});
  EXPECT_EQ(outcome.status, "cycle from 1");
  EXPECT_EQ(outcome.diagnostics, "n0.0/0 at \nn1.0/0 at graph:0\nn2.0/0 at graph:100\nn1.0/0 at graph:200\n");
}

TEST(Merge, FindsACycleThroughAForkThoughTheAnswerIsThere) {
  EXPECT_EQ(same_everywhere({{{{await(1)}}, {{fork(2)}}, {{await(1)}}}}).status, "cycle from 1");
}

TEST(Merge, FindsACycleBetweenNamesakes) {
  EXPECT_EQ(same_everywhere({{{{await(1)}}, {{await(1, 1).in_variant(0)}}}}).status, "cycle from 1");
}

TEST(Merge, AllowsRecursionThroughAForkOrAnAnnouncement) {
  EXPECT_EQ(same_everywhere({{{{fork(1), await(2)}}, {{fork(1)}}, {{await(2)}, 0, 7}}}).output,
            "n0.0/0 carried 0 got 7 #0 #1\nn1.0/0 carried 0 #0\nn2.0/0 carried 0 got 7 #1\n");
}

TEST(Merge, FindsACycleInAPrologue) {
  EXPECT_EQ(same_everywhere({{{{await(1)}}, {{await(1)}, 1}}}).status, "cycle from 1");
}

Graph recovering(std::vector<Node> nodes) { return {.nodes = std::move(nodes), .on_reentry = OnReentry::recover}; }

TEST(Merge, AnswersTheAwaitThatClosesACycleInCanonicalOrder) {
  const Graph graph =
      recovering({{{fork(1), fork(2), fork(3)}}, {{work(3), recover(2)}}, {{recover(3)}}, {{recover(1), recover(3)}}});
  EXPECT_EQ(same_everywhere(graph).output,
            "n0.0/0 carried 0 #0 #1 #2\nn1.0/0 carried 0 read 24\nn2.0/0 carried 0 read 56\n"
            "n3.0/0 carried 0 cycle n1.0/0 n2.0/0 n3.0/0 cycle n3.0/0\n");
  EXPECT_EQ(restarts_among_policies(graph, "cycle"), 0);
}

TEST(Merge, RestartsWhenACallerWentOnWithAnAnswerWhereThereIsACycle) {
  const Graph graph = recovering({{{fork(3), fork(1)}}, {{fork(2)}}, {{recover(1)}}, {{work(5)}}});
  EXPECT_TRUE(same_everywhere(graph).output.ends_with("n2.0/0 carried 0 cycle n1.0/0 n2.0/0\n"));
  EXPECT_GT(restarts_among_policies(graph, "cycle"), 0);
}

TEST(Merge, ForgetsTheCyclesOfAStoppedRun) {
  // Node 1 may end after its cycle, and the run stop before the merge closes it. The second run starts there.
  const Graph graph = recovering({{{recover(1)}}, {{recover(0), fork(2)}}, {{work(3), fail()}}});
  const Workload workload = [&](Engine& engine) {
    Counters counters;
    NodeKind nodes("node", OnReentry::recover, graph, counters);
    engine.limit_nesting(2);
    engine.run("first", nodes, std::vector<Word>{0, 0, 0});
    engine.run("second", nodes, std::vector<Word>{1, 0, 0});
    return Outcome{
        .output = engine.run("third", nodes, std::vector<Word>{0, 0, 0}).result->text, .prints = {}, .diagnostics = {}};
  };
  EXPECT_EQ(same_everywhere(workload).output, "n0.0/0 carried 0 cycle n1.0/0 n0.0/0");
}

TEST(Merge, CarriesAWordFromThePrologueToTheRest) {
  EXPECT_EQ(same_everywhere({{{{await(1)}}, {{await(2), print()}, 1}, {}}}).output,
            "n0.0/0 carried 0 got 0 #0\nn1.0/0 carried 6\n");
}

TEST(Merge, BindsANameKeyToItsFirstCanonicalExactKey) {
  const Graph graph{{{{fork(1), await(2, 1)}}, {{work(3), await(2, 2)}}, {{print()}}}};
  EXPECT_EQ(same_everywhere(graph).prints, "n2.0/2@0 ");
  EXPECT_EQ(restarts_among_policies(graph, "answer-differs"), 0);
}

TEST(Merge, WakesTheCallerOfANamesakeThatFailsOrNeverEnds) {
  for (const Step step : {fail(), loop(), await(3)}) {
    const Graph graph{{{{fork(1), await(2, 1)}}, {{work(3), await(2)}}, {{step.in_variant(1)}, {}, 5}, {{loop()}}}};
    EXPECT_EQ(same_everywhere(graph).status, "ok");
  }
}

TEST(Merge, RestartsWhenACallerWentOnWithAnotherAnswer) {
  const Graph graph{{{{print(), fork(1), await(2, 1)}}, {{await(2, 2)}}, {.answer_varies = true}}};
  const Outcome outcome = same_everywhere(graph);
  EXPECT_EQ(outcome.prints, "n0.0/0@0 ");
  EXPECT_TRUE(outcome.output.starts_with("n0.0/0 carried 0 got 2"));
  EXPECT_GT(restarts_among_policies(graph, "answer-differs"), 0);
}

TEST(Merge, RestartsWhenAValidationReentersItself) {
  const Graph graph{{{{validate(1)}}, {{print(), validate(1, 1).in_variant(0)}}}};
  EXPECT_EQ(same_everywhere(graph).prints, "n1.0/0@0 n1.0/1@0 ");
  EXPECT_EQ(restarts_among_policies(graph, "reentry"), many_policies().size());
}

TEST(Merge, ComparesAnswersAtTheirPlaceInTheList) {
  const Outcome outcome = same_everywhere({{{{validate(1), print(), fail()}}, {{print()}, {}, 3}}});
  EXPECT_EQ(outcome.status, "3 is not 0");
  EXPECT_EQ(outcome.prints, "n1.0/0@0 ");
}

TEST(Merge, LimitsNestingByCanonicalDepthAlone) {
  const std::vector<Node> shallow_first = {{{fork(1), fork(2)}}, {{fork(3)}}, {{fork(4)}},
                                           {{fork(5)}},          {{fork(3)}}, {}};
  const std::vector<Node> deep_first = {{{fork(2), fork(1)}}, {{fork(3)}}, {{fork(4)}}, {{fork(5)}}, {{fork(3)}}, {}};
  EXPECT_EQ(same_everywhere({shallow_first, 4}).status, "ok");
  EXPECT_EQ(same_everywhere({deep_first, 4}).status, "too deep");
}

TEST(Merge, RefusesEndlessSpecializing) {
  EXPECT_EQ(same_everywhere({{{{descend(0), descend(1), loop()}}, {{descend(0)}}}, 200}, 3).status, "too deep");
}

TEST(Merge, RethrowsAnExceptionOnlyIfCanonicalOrderReachesIt) {
  EXPECT_EQ(same_everywhere({{{{fork(1), fork(2)}}, {{fail()}}, {{raise()}}}}).status, "failed in n1.0/0");
  std::vector<Policy> policies = many_policies();
  policies.emplace_back();
  for (const Policy& policy : policies) {
    EXPECT_THROW(execute(workload_of({{{{fork(1), fail()}}, {{raise()}}}}), policy), std::runtime_error);
  }
}

TEST(Merge, LetsALaterRunSeeWhatAnEarlierOneBound) {
  const Graph graph{{{{fork(2)}}, {{await(2, 1), print()}}, {{print()}}}};
  EXPECT_EQ(same_everywhere(workload_of(graph, {0, 1, 0})).prints, "n2.0/0@0 n1.0/0@1 ");
}

TEST(Merge, LetsALaterRunUseWhatAStoppedOneLeftHalfDone) {
  const Graph graph{{{{fork(1), await(2)}}, {{work(3), fail()}}, {{fork(3), work(5), print()}}, {{work(5), print()}}}};
  EXPECT_EQ(same_everywhere(workload_of(graph, {0, 2})).prints, "n3.0/0@1 n2.0/0@2 ");
}

TEST(Merge, ForgetsWhoWaitedInAStoppedRun) {
  const Graph graph{{{{fork(1), fork(2)}}, {{work(3), fail()}}, {{await(3)}}, {{print(), fail()}}}};
  EXPECT_EQ(same_everywhere(workload_of(graph, {0, 3})).prints, "n3.0/0@0 ");
}

}  // namespace
}  // namespace hopacsota::sched::test
