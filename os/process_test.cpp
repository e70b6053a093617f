#include "os/process.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>

namespace hopacsota::os {
namespace {

TEST(Process, GivesTheExitCodeAsAShellDoes) {
  EXPECT_EQ(run_process({{"sh", "-c", "exit 7"}}).code, 7);
  EXPECT_EQ(run_process({{"sh", "-c", "kill -s KILL $$"}}).code, 137);
}

TEST(Process, AMissingProgramIsAnError) { EXPECT_THROW(run_process({{"/no/such/program"}}), Error); }

TEST(Process, ATimeoutEndsTheChildrenToo) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  EXPECT_TRUE(
      run_process({.arguments = {"sh", "-c", "sleep 1000 & sleep 1000"}, .timeout_seconds = 0.2}).has_timed_out);
  // They all inherited the pipe, so this returns only once none is left.
  close(ends[1]);
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
  close(ends[0]);
}

}  // namespace
}  // namespace hopacsota::os
