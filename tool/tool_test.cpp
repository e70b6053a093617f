#include "tool/tool.h"

#include <gmock/gmock.h>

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
  EXPECT_EQ(os::read_file(folder.path() / "a_bug/shrunk/prints.txt"), "{1, 2}\n{2, 1}\n");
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

}  // namespace
}  // namespace hopacsota::tool
