#include "sim/graph/whole_build.h"

#include <gmock/gmock.h>

#include "sim/graph/graph_files.h"
#include "sim/graph/study.h"
#include "sim/graph/test_graphs.h"

namespace hopacsota::sim {
namespace {

using enum Need;
using testing::ElementsAre;
using testing::FieldsAre;

TaskGraph with_whole_build(TaskGraph graph, std::vector<Weight> rows, const SerialWork& serial = {}) {
  graph.whole_build = std::make_shared<const TaskGraph>(whole_build_of(graph, {std::move(rows), "cycles", 2}, serial));
  return graph;
}

TaskGraph two_forks() { return graph_of({{"main", 2, {{1, 1, fork}, {1, 2, fork}}}, {"long", 20}, {"short", 5}}); }

TEST(Trail, WaitsForTheEndOfABodyAndDoesNotStartIt) {
  TaskGraph graph =
      graph_of({{"main", 10, {{10, 1, fork}}}, {"f", 5, {{1, 1, announce}}}, {"merge", 2, {{0, 1, trail}}}});
  graph.shape.stages[0].roots.push_back(2);
  EXPECT_EQ(study(graph).span, 17);
}

TEST(Trail, OfABodyThatNothingStartsIsRefused) {
  EXPECT_THAT(
      [] {
        study(graph_of({{"merge", 1, {{0, 1, trail}}}, {"lost", 1}}));
      },
      testing::ThrowsMessage<BadGraph>(testing::HasSubstr("body 1 (lost) never starts")));
}

TEST(WholeBuild, WeighsStepsBodiesAndReferences) {
  const Study found = study(with_whole_build(two_forks(), {{"method", "evaluation", 2, 100, 10}}));
  EXPECT_EQ(found.work, 27);
  EXPECT_EQ(found.whole_build->work, 2 * 27 + 3 * 100 + 2 * 10);
  EXPECT_EQ(found.whole_build->span, (100 + 2 + 10) + (100 + 2 * 20));
}

TEST(WholeBuild, HasItsSerialWorkBeforeAndAfterTheBodies) {
  const Study found =
      *study(with_whole_build(two_forks(),
                              {{"method", "evaluation", 1}, {"read", "loading", 3}, {"write", "writing", 0, 7}},
                              {.before = {{"read", 10}}, .after = {{"write", 0, 1}}}))
           .whole_build;
  EXPECT_THAT(found.phases,
              ElementsAre(FieldsAre("loading", 30, 30), FieldsAre("evaluation", 27, 21), FieldsAre("writing", 7, 7)));
  // `main` runs alone for one step, and `long` for its last fifteen.
  EXPECT_EQ(found.serial_work, 30 + 1 + 15 + 7);
}

TEST(WholeBuild, HasAMergeThatClosesBodiesInCanonicalOrderBesideThem) {
  const auto with_merge = [](const TaskGraph& graph) {
    return *study(with_whole_build(graph, {{"method", "evaluation", 1}, {"merge", "merge", 0, 4}})).whole_build;
  };
  const Study found = with_merge(two_forks());
  EXPECT_EQ(found.work, 27 + 3 * 4);
  EXPECT_EQ(found.schedules[0].makespan, found.work);
  EXPECT_EQ(found.span, 21 + 3 * 4);
  EXPECT_EQ(with_merge(graph_of({{"main", 2, {{1, 1, fork}, {1, 2, fork}}}, {"short", 5}, {"long", 20}})).span,
            21 + 2 * 4);
}

TEST(WholeBuild, CountsAKindWithoutARowUnderItsStage) {
  const Study found = *study(with_whole_build(two_forks(), {{"other", "", 3}, {"merge", "merge"}})).whole_build;
  EXPECT_THAT(found.phases, ElementsAre(FieldsAre("evaluate", 81, 63)));
}

TEST(WholeBuild, TakesTheCostOfAForkInItsOwnUnit) {
  const TaskGraph graph = with_whole_build(two_forks(), {{"method", "evaluation", 2}, {"merge", "merge"}});
  const Study found = study(graph, {.workers = {4}, .fork_cost = 5});
  EXPECT_EQ(found.whole_build->schedules[0].makespan, 2 * found.schedules[0].makespan);
}

TEST(WholeBuild, IsSavedWithItsGraph) {
  TaskGraph graph = with_whole_build(two_forks(), {{"method", "evaluation", 2, 100, 10}, {"merge", "merge", 0, 4}});
  graph.origins[1].inlined = {{"map", "a.spi:9:1", 12, 3}, {"fold", "a.spi:20:1", 4, 4}};
  EXPECT_EQ(read_json_graph(json_text(graph)), graph);
}

}  // namespace
}  // namespace hopacsota::sim
