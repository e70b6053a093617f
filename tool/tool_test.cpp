#include "tool/tool.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "os/files.h"
#include "os/scratch_folder.h"
#include "tool/test_workloads.h"

namespace hopacsota::tool {
namespace {

using testing::HasSubstr;

const Tool sample = {.workloads = {{"right", test::numbering(false)}, {"a bug", test::numbering(true)}},
                     .version = "v7"};

/// What it wrote to both streams.
std::string text_of(std::vector<std::string> words, int exit_code, const Tool& tool = sample) {
  std::vector<const char*> arguments = {"bin/sample"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int code = run(static_cast<int>(arguments.size()), arguments.data(), tool);
  std::string text = testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_EQ(code, exit_code) << text;
  return text;
}

TEST(Tool, ChecksTheWorkloadsThatAreNamedOrElseAll) {
  EXPECT_THAT(text_of({"check", "right"}, 0), HasSubstr("passed: 1 program, 37 runs (commit v7 on hopacsota "));
  const std::string all = text_of({"check", "--policies", "dfs"}, 1);
  EXPECT_THAT(all, HasSubstr("FAILED: 1 of 2 programs"));
  EXPECT_THAT(all, HasSubstr(" check 'a bug' --policies dfs\n"));
  EXPECT_THAT(text_of({"check", "wrong"}, 2), HasSubstr("sample: `wrong` is not one of: right, a bug"));
}

TEST(Tool, MergesOnlyTheShardsOfOneVersion) {
  const os::ScratchFolder folder;
  const std::string first = folder.path() / "1.json";
  const std::string second = folder.path() / "2.json";
  text_of({"check", "right", "--shard", "1/2", "--json", first}, 0);
  text_of({"check", "right", "--shard", "2/2", "--json", second}, 0);
  EXPECT_THAT(text_of({"check", "--merge", first, second}, 0), HasSubstr("37 runs"));
  text_of({"check", "right", "--shard", "2/2", "--json", second}, 0, {.workloads = sample.workloads, .version = "v8"});
  EXPECT_THAT(text_of({"check", "--merge", first, second}, 2), HasSubstr("commits differ"));
}

TEST(Tool, ExplainsOneWorkload) {
  const os::ScratchFolder folder;
  const std::string text = text_of({"explain", "a bug", "--policy", "dfs", "--save-outcomes", folder.path()}, 1);
  EXPECT_THAT(text, HasSubstr("to 2 departures"));
  EXPECT_THAT(text, HasSubstr(" check 'a bug' --policies depart:"));
  EXPECT_EQ(os::read_file(folder.path() / "a_bug/shrunk/prints.txt"),
            "std::pair<int, int> {1, 2}\nstd::pair<int, int> {2, 1}\n");
  EXPECT_THAT(text_of({"explain"}, 2), HasSubstr("name one of: right, a bug"));
}

TEST(Tool, StudiesAndHoldsToALimit) {
  EXPECT_THAT(text_of({"study", "right", "--json", "-"}, 0), testing::ContainsRegex(R"("work": ?3,)"));
  EXPECT_THAT(text_of({"study", "right", "--min-parallelism", "2"}, 1), HasSubstr("right"));
}

TEST(Tool, LoadsOtherArgumentsAndSparesThem) {
  const Tool loading = {.load = [](const std::string& path) { return test::numbering(os::read_file(path) == "bug"); }};
  const os::ScratchFolder folder;
  const std::string input = folder.path() / "input";
  EXPECT_THAT(text_of({"check", input}, 2, loading), HasSubstr(input));
  EXPECT_THAT(text_of({"check"}, 2, loading), HasSubstr("name a WORKLOAD"));
  os::write_file(input, "bug");
  text_of({"check", input, "--json", input}, 2, loading);
  text_of({"check", input, "--policies", "dfs"}, 1, loading);
}

TEST(Tool, TakesWhateverLoadThrowsForWrongUsage) {
  const Tool loading = {.load = [](const std::string& name) -> sched::Workload {
    if (name == "odd") throw 42;
    throw std::out_of_range("no such unit");
  }};
  for (const char* command : {"check", "explain", "study"}) {
    EXPECT_THAT(text_of({command, "unit"}, 2, loading), HasSubstr("cannot load unit: no such unit"));
    EXPECT_THAT(text_of({command, "odd"}, 2, loading), HasSubstr("cannot load odd"));
  }
}

const Tool throwing = {.workloads = {{"runtime", test::calling([](bool) { throw std::runtime_error("type error"); })},
                                     {"logic", test::calling([](bool) { throw std::out_of_range("map::at"); })},
                                     {"odd", test::calling([](bool) { throw 42; })},
                                     {"late", test::calling(test::throw_out_of_order)},
                                     {"right", test::numbering(false)}}};

TEST(Tool, ReportsEveryWorkloadThoughSomeThrow) {
  const std::string checked = text_of({"check", "--policies", "dfs"}, 1, throwing);
  EXPECT_THAT(checked, HasSubstr("FAIL runtime: the workload threw under inline"));
  EXPECT_THAT(checked, HasSubstr("FAIL late: dfs differs from inline"));
  EXPECT_THAT(checked, HasSubstr("FAILED: 4 of 5 programs, 10 runs"));
  const std::string studied = text_of({"study"}, 1, throwing);
  for (const char* part : {"std::runtime_error: type error", "std::out_of_range: map::at", "of type int", "right"}) {
    EXPECT_THAT(checked, HasSubstr(part));
    EXPECT_THAT(studied, HasSubstr(part));
  }
  EXPECT_THAT(text_of({"explain", "late", "--policy", "dfs"}, 1, throwing), HasSubstr("late --policies depart:"));
  EXPECT_THAT(text_of({"explain", "odd"}, 0, throwing), HasSubstr("uncaught-exception"));
}

TEST(Tool, FailsAStudyWhoseMeasuredBuildThrows) {
  const sched::Workload throws_later = [builds = std::make_shared<int>()](sched::Engine& engine) {
    if (++*builds == 2) throw std::runtime_error("only now");
    return test::numbering(false)(engine);
  };
  EXPECT_THAT(text_of({"study", "--measure"}, 1, {.workloads = {{"flaky", throws_later}}}), HasSubstr("only now"));
}

TEST(Tool, GivesEachBuildOfAStudyItsOwnTime) {
  const Tool slow = {.workloads = {{"slow", test::calling([](bool) { usleep(25'000); })}}};
  text_of({"study", "--cost", "time", "--repeat", "35", "--timeout", "1"}, 0, slow);
}

TEST(ToolDeathTest, NamesTheBuildThatEndsAStudyOrAnExplanation) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto hang = [](bool) {
    for (;;) pause();
  };
  const Tool dying = {
      .workloads = {{"aborts", test::calling([](bool) { std::abort(); })}, {"hangs", test::calling(hang)}}};
  const auto run_with = [&](std::vector<const char*> words) {
    run(static_cast<int>(words.size()), words.data(), dying);
  };
  for (const char* command : {"study", "explain"}) {
    EXPECT_DEATH(run_with({"tool", command, "aborts"}), "FAIL aborts: .* inline aborted.* --policies inline,dfs\n");
    EXPECT_DEATH(run_with({"tool", command, "hangs", "--timeout", "0.1"}), "FAIL hangs: the build under inline hung");
  }
}

}  // namespace
}  // namespace hopacsota::tool
