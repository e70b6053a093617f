#include "driver/gate/native.h"

#include <gmock/gmock.h>

#include "os/error.h"

namespace hopacsota::driver {
namespace {

using testing::HasSubstr;

void expect_complaint(const std::string& statements, const std::string& complaint) {
  const NativeRun run = run_native("#include <stdlib.h>\nint main(int one, char** words) {\n" + statements + "\n}\n");
  EXPECT_EQ(run.exit_code, std::nullopt) << statements;
  EXPECT_THAT(run.complaint, HasSubstr(complaint));
}

TEST(Native, GivesTheExitCodeOfACleanProgram) { EXPECT_EQ(run_native("int main(void) { return 1; }").exit_code, 1); }

TEST(Native, RefusesAnImplicitDeclaration) { expect_complaint("return sqrt(one);", "implicit"); }

TEST(Native, ShowsASanitizersReportWhateverTheExitCode) {
  expect_complaint("char* bytes = malloc(1); free(bytes); return *bytes;", "heap-use-after-free");
  expect_complaint("for (int i = 0; i < 99; ++i) words[0] = malloc(8); return 1;", "detected memory leaks");
  expect_complaint("int most = 2147483647; most += one; return 1;", "| main.c:3:");
  expect_complaint("return (int)(one * 1e30) != 0;", "outside the range");
}

TEST(Native, EndsAProgramThatSleeps) {
  const NativeRun run = run_native("#include <unistd.h>\nint main(void) { for (;;) pause(); }", {}, 0.25);
  EXPECT_EQ(run.exit_code, std::nullopt);
  EXPECT_EQ(run.complaint, "the C program had not ended after 0.25 s\n");
}

TEST(Native, DoesNotBlameTheProgramForABrokenCompiler) {
  EXPECT_THROW(run_native("int main(void) { return 0; }", "false"), os::Error);
}

}  // namespace
}  // namespace hopacsota::driver
