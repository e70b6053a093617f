#include "sim/graph/graph_files.h"

#include <gmock/gmock.h>

#include "sim/graph/study.h"
#include "sim/graph/test_graphs.h"

namespace hopacsota::sim {
namespace {

using testing::HasSubstr;

std::string refusal(TaskGraph (*read)(std::string_view), std::string_view text) {
  try {
    study(read(text));
    return "accepted";
  } catch (const BadGraph& error) {
    return error.what();
  }
}

std::string with_bodies(const std::string& bodies) {
  return R"({"format":"hopacsota-graph","version":1,"stages":[{"roots":[0]}],"bodies":[)" + bodies + "]}";
}

TEST(JsonGraph, NeedsOnlyCostsAndIgnoresUnknownKeys) {
  const Study found =
      study(read_json_graph(with_bodies(R"({"cost":3,"references":[[1,1,"fork"]],"later":{"cost":[-1]}},{"cost":4})")));
  EXPECT_EQ(found.work, 7);
  EXPECT_EQ(found.span, 5);
}

TEST(JsonGraph, AWholeNumberMayHaveAPointOrAnExponent) {
  EXPECT_EQ(read_json_graph(with_bodies(R"({"cost":1e3,"references":[[2.0,1.0,"fork"]],"later":1.0},{"cost":4.0})")),
            read_json_graph(with_bodies(R"({"cost":1000,"references":[[2,1,"fork"]]},{"cost":4})")));
}

TEST(JsonGraph, AnErrorNamesItsPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"cost":1},{"cost":-2})", "bodies[1].cost: expected a whole number that is not negative, found -2"},
      {R"({"cost":1.5})", "bodies[0].cost: expected a whole number"},
      {R"({})", "bodies[0]: `cost` is missing"},
      {R"({"cost":1,"references":[[0,7,"fork"]]})", "body 0 refers to body 7"},
      {R"({"cost":1,"references":[[2,0,"fork"]]})", "body 0 has a reference at offset 2"},
      {R"({"cost":1,"references":[[0,0,"spawn"]]})", "bodies[0].references[0][2]: expected \"fork\""},
      {R"({"cost":1,"references":[[0,0]]})", "bodies[0].references[0]: `need` is missing"},
      {R"({"cost":1,"references":[[0,0,"await"]]})", "a cycle: body 0 waits for body 0"},
      {R"({"cost":1,"references":[[0,1,"announce"]]},{"cost":1})", "body 0 may announce only its own answer"},
      {R"({"cost":9007199254740992},{"cost":1})", "body 1: the costs add up to more than"},
  };
  for (const auto& [bodies, message] : cases)
    EXPECT_THAT(refusal(read_json_graph, with_bodies(bodies)), HasSubstr(message));
  EXPECT_THAT(refusal(read_json_graph, R"({"version":2})"), HasSubstr("reads version 1, not 2"));
}

TEST(JsonGraph, AFileCutAnywhereIsRefusedWithALine) {
  const std::string text = json_text(graph_of({{"main", 10, {{2, 1, Need::fork}}}, {"f", 20}}));
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_THAT(refusal(read_json_graph, text.substr(0, size)), HasSubstr("at line")) << size;
  }
}

constexpr std::string_view diamond = "3\n0 0 0\n1 2 1 0\n2 5 1 0\n3 1 2 1 2\n4 0 1 3\n";

TEST(StgGraph, ATaskNeedsAllItsPredecessors) { EXPECT_EQ(study(read_stg_graph(diamond)).span, 6); }

TEST(StgGraph, TheDummyTasksAreNoBodies) {
  EXPECT_EQ(study(read_stg_graph(diamond)).bodies, 3);
  EXPECT_EQ(study(read_stg_graph("0\n0 0 0\n1 0 1 0\n")).bodies, 0);
}

TEST(StgGraph, AFirstOrLastTaskWithACostIsABody) {
  const Study found = study(read_stg_graph("1\n0 2 0\n1 3 1 0\n2 4 1 1\n"));
  EXPECT_EQ(found.bodies, 3);
  EXPECT_EQ(found.span, 9);
}

TEST(StgGraph, ReadsAFileAsPeopleSaveIt) {
  EXPECT_EQ(read_stg_graph("\uFEFF# a\r\n3\r\n\r\n0\t0 0 \r\n1 2 1 0\r\n2 5 1 0\r\n3 1 2 1 2\r\n4 0 1 3\r\n# b"),
            read_stg_graph(diamond));
}

TEST(StgGraph, AnErrorNamesItsPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {"1\n0 0 0\n1 -4 1 0\n2 0 1 1", "line 3: the cost of task 1 must be a whole number"},
      {"1\n0 0 0\n1 4 1 9\n2 0 1 1", "line 3: task 1 comes after task 9"},
      {"1\n0 0 0\n1 4 1", "line 3: the file ends where a predecessor of task 1 should be"},
      {"1\n0 0 0\n1 4 1 2\n2 0 1 1", "a cycle: body 0 (task 1) waits for body 1 (task 2)"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(read_stg_graph, text), HasSubstr(message));
}

}  // namespace
}  // namespace hopacsota::sim
