#include "sim/graph/study.h"

#include <gmock/gmock.h>

#include "sim/graph/test_graphs.h"

namespace hopacsota::sim {
namespace {

using enum Need;
using testing::HasSubstr;
using testing::ThrowsMessage;

Cost makespan(const TaskGraph& graph, const StudyOptions& options) {
  return study(graph, options).schedules[0].makespan;
}

TEST(Span, AForkedBodyStartsAtItsReference) {
  EXPECT_EQ(study(graph_of({{"main", 10, {{2, 1, fork}}}, {"f", 20}})).span, 22);
}

TEST(Span, AnAwaitedBodyHoldsUpTheRestOfItsCaller) {
  EXPECT_EQ(study(graph_of({{"main", 10, {{2, 1, await}}}, {"f", 20}})).span, 30);
}

TEST(Span, OnlyThePrologueOfAnAnnouncingBodyHoldsUpItsCaller) {
  EXPECT_EQ(study(graph_of({{"main", 30, {{2, 1, await}}}, {"f", 20, {{3, 1, announce}}}})).span, 33);
}

TEST(Span, ABodyStartsAtItsEarliestReferenceRatherThanItsFirst) {
  const TaskGraph graph =
      graph_of({{"main", 5, {{0, 1, fork}, {5, 2, fork}}}, {"slow", 50, {{50, 2, fork}}}, {"shared", 100}});
  EXPECT_EQ(study(graph).span, 105);
}

TEST(Span, AnAnnouncedBodyMayAwaitItself) {
  EXPECT_EQ(study(graph_of({{"main", 1, {{1, 1, await}}}, {"loop", 9, {{1, 1, announce}, {5, 1, await}}}})).span, 10);
}

TEST(Span, StagesDoNotOverlap) {
  TaskGraph graph = graph_of({{"parse", 1, {{0, 1, fork}}}, {"file", 7}, {"main", 4}});
  graph.shape.stages.push_back({"second", {2}});
  const Study found = study(graph);
  EXPECT_EQ(found.span, 11);
  EXPECT_EQ(found.stages[0].work, 8);
  EXPECT_EQ(found.stages[1].span, 4);
}

TEST(Study, NamesTheBodiesOfACycle) {
  const TaskGraph graph =
      graph_of({{"main", 1, {{0, 1, await}}}, {"f", 1, {{0, 2, await}}}, {"g", 1, {{0, 1, await}}}});
  EXPECT_THAT([&] { study(graph); },
              ThrowsMessage<BadGraph>(HasSubstr("body 1 (f) waits for body 2 (g), which waits for body 1 (f)")));
}

TEST(Study, NamesABodyThatNothingStarts) {
  EXPECT_THAT(
      [] {
        study(graph_of({{"main", 1}, {"lost", 1}}));
      },
      ThrowsMessage<BadGraph>(HasSubstr("body 1 (lost) never starts")));
}

TEST(Study, CountsLeavesAndTheFrontier) {
  const Study found = study(graph_of({{"main", 2, {{2, 1, fork}, {2, 2, fork}}}, {"f", 2}, {"g", 1}}));
  EXPECT_EQ(found.leaves.bodies, 2);
  EXPECT_EQ(found.leaves.cost, 3);
  EXPECT_THAT(found.frontier, testing::ElementsAre(1, 1, 2, 1));
}

TEST(Machine, TheCallerPaysForForksButNotBelowTheCutoff) {
  const TaskGraph graph = graph_of({{"main", 10, {{0, 1, fork}, {0, 2, fork}}}, {"small", 1}, {"large", 10}});
  EXPECT_EQ(makespan(graph, {.workers = {4}}), 10);
  EXPECT_EQ(makespan(graph, {.workers = {4}, .fork_cost = 5}), 20);
  EXPECT_EQ(makespan(graph, {.workers = {4}, .fork_cost = 5, .cutoff = 2}), 16);
  EXPECT_EQ(makespan(graph, {.workers = {4}, .fork_cost = 5, .cutoff = 11}), 21);
}

TEST(Machine, AnAnnouncementIsAForkToo) {
  const TaskGraph graph = graph_of({{"main", 10, {{0, 1, await}}}, {"f", 4, {{1, 1, announce}}}});
  EXPECT_EQ(makespan(graph, {.workers = {2}, .fork_cost = 5}), 16);
  EXPECT_EQ(makespan(graph, {.workers = {2}, .fork_cost = 5, .cutoff = 5}), 14);
}

TEST(Machine, ThePriorityDecidesWhichBodyGoesFirst) {
  const TaskGraph graph = graph_of({{"main", 0, {{0, 2, fork}, {0, 3, fork}, {0, 1, fork}}},
                                    {"parent", 1, {{1, 4, fork}}},
                                    {"a", 5},
                                    {"b", 5},
                                    {"child", 9}});
  const auto with = [&](const char* rule) { return makespan(graph, {{2}, *parse_priority(rule)}); };
  EXPECT_EQ(with("critical-path"), 10);
  EXPECT_EQ(with("fifo"), 15);
  EXPECT_EQ(with("leaves-first"), 15);
  EXPECT_EQ(with("id"), 14);
}

TEST(Priority, ReadsOnlyItsOwnSpellings) {
  for (const char* text : {"critical-path", "fifo", "leaves-first", "id", "random:10"}) {
    EXPECT_EQ(spelling(parse_priority(text).value()), text);
  }
  for (const char* text : {"", "lifo", "random", "random:", "random:-1", "random:1x"})
    EXPECT_FALSE(parse_priority(text));
}

TEST(Chains, AdviseTheAnnotationThatShortensTheSpan) {
  const TaskGraph graph = graph_of({{"main", 50, {{0, 1, await}, {0, 2, await}}}, {"light", 5}, {"heavy", 45}});
  const Study found = study(graph, {.techniques = {{"annotate", "annotate it", Technique::Change::no_wait}}});
  const Chain& chain = found.chains[0];
  EXPECT_EQ(chain.span, 100);
  EXPECT_EQ(chain.links.size(), 3);
  ASSERT_EQ(chain.advice.size(), 1);
  EXPECT_EQ(chain.advice[0].origin.name, "heavy");
  EXPECT_EQ(chain.advice[0].span, 55);
  EXPECT_DOUBLE_EQ(chain.advice[0].speedup, 100.0 / 55);
  EXPECT_EQ(found.chains[1].span, 55);
}

TEST(Chains, AdviseStartingALateBodyEarly) {
  const Study found = study(graph_of({{"main", 50, {{50, 1, fork}}}, {"late", 50}}));
  EXPECT_EQ(found.chains[0].advice[0].id, "speculate");
  EXPECT_EQ(found.chains[0].advice[0].span, 50);
}

TEST(Chains, ASerialProgramStillGetsAdvice) {
  const Study found = study(graph_of({{"main", 800}}));
  EXPECT_EQ(found.chains[0].advice[0].id, "split");
  EXPECT_DOUBLE_EQ(found.chains[0].advice[0].speedup, 8);
}

}  // namespace
}  // namespace hopacsota::sim
