// A build that ends the process names its schedule first.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <latch>
#include <sstream>
#include <thread>

#include "policies/parse.h"
#include "policies/policies.h"
#include "sched/query.h"
#include "sim/explore/explain.h"
#include "sim/explore/gate.h"

namespace hopacsota::sim {
namespace {

using testing::ExitedWithCode;
using testing::KilledBySignal;

/// The second of two forked bodies does something if it starts before the first has.
sched::Workload out_of_order(const std::function<void()>& does) {
  return [does](sched::Engine& engine) {
    std::atomic<bool> has_first_run = false;
    const sched::Query<void(int)> part{"part", [&](sched::Context& context, int own) {
                                         for (int other = 1; own == 0 && other <= 2; ++other) part.fork(context, other);
                                         if (own == 1) has_first_run = true;
                                         if (own == 2 && !has_first_run) does();
                                       }};
    return part.evaluate(engine, 0).outcome();
  };
}

void gate(const sched::Workload& workload, Sweep sweep) {
  sweep.jobs = 1;
  const auto reproduce = [](const Failure& failure) { return "again " + failure.policy + " now"; };
  run_gate({{.name = "sample", .prepare = [&] { return workload; }, .reproduce = reproduce}}, sweep);
}

const Sweep bfs_then_dfs = {.series = {repeated(policies::bfs()), repeated(policies::dfs())}};

class VigilDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(VigilDeathTest, NamesTheScheduleOfAnAbort) {
  EXPECT_EXIT(gate(out_of_order(std::abort), bfs_then_dfs), KilledBySignal(SIGABRT),
              "FAIL sample: the build under dfs aborted\n  to repeat it:\n    again dfs now\n");
}

TEST_F(VigilDeathTest, FailsABuildThatExitsAndKeepsWhatItWrote) {
  const auto writes_first = [] {
    std::fputs("kept", fdopen(STDERR_FILENO, "w"));
    std::exit(0);
  };
  EXPECT_EXIT(gate(out_of_order(writes_first), bfs_then_dfs), ExitedWithCode(1), "under dfs called exit.*kept");
  for (const auto exits : {+[] { std::quick_exit(0); }, +[] { std::thread(std::exit, 0).join(); }})
    EXPECT_EXIT(gate(out_of_order(exits), bfs_then_dfs), ExitedWithCode(1), "under dfs called exit");
}

TEST_F(VigilDeathTest, FailsWhenManyBuildsExitAtOnce) {
  constexpr std::size_t jobs = 8;
  std::latch all_there(jobs);
  const auto exits = [&] {
    all_there.arrive_and_wait();
    std::quick_exit(0);
  };
  EXPECT_EXIT(run_gate(out_of_order(exits), {.series = {repeated(policies::dfs(), jobs)}, .jobs = jobs}),
              ExitedWithCode(1), "under dfs called exit");
}

TEST_F(VigilDeathTest, LeavesTheExitOfAChildProcessAlone) {
  int status = -1;
  const auto forks = [&] {
    const pid_t child = fork();
    if (child == 0) std::quick_exit(0);
    waitpid(child, &status, 0);
  };
  gate(out_of_order(forks), bfs_then_dfs);
  EXPECT_EQ(status, 0);
}

TEST_F(VigilDeathTest, SpeaksAfterItsHandlerWasReset) {
  const auto reset_and_gate = [] {
    gate(out_of_order([] {}), bfs_then_dfs);
    std::signal(SIGABRT, SIG_DFL);
    gate(out_of_order(std::abort), bfs_then_dfs);
  };
  EXPECT_DEATH(reset_and_gate(), "under dfs aborted");
}

TEST_F(VigilDeathTest, SendsNoSignalToABuildWithinItsTime) {
  const sched::Workload sleeps = [](sched::Engine& /*engine*/) {
    return sched::Outcome{usleep(1'100'000) == 0 ? "ok" : "woken", {}, {}, {}};
  };
  EXPECT_EQ(run_gate(sleeps, {.series = {}, .timeout = 4}).programs[0].status, "ok");
}

TEST_F(VigilDeathTest, SparesABuildThatWasSuspended) {
  const sched::Workload suspended = [](sched::Engine& /*engine*/) {
    return sched::Outcome{"ok", std::to_string(std::system("kill -STOP $PPID; sleep 2; kill -CONT $PPID")), {}, {}};
  };
  EXPECT_EXIT((run_gate(suspended, {.series = {}, .timeout = 1}), std::exit(0)), ExitedWithCode(0), "^$");
}

TEST_F(VigilDeathTest, NamesTheBodyWhenOneScheduleIsRepeated) {
  EXPECT_DEATH(gate(out_of_order(std::abort), {.series = {repeated(policies::dfs())}}), "aborted\n  in part.2.\n");
}

TEST_F(VigilDeathTest, SpellsTheScheduleOfASearchSoThatItRepeats) {
  std::string spelling;
  const auto gives_a_spelling = testing::Truly([&](const std::string& text) {
    std::istringstream(text.substr(text.find("again ") + 6)) >> spelling;
    return spelling.starts_with("depart:");
  });
  ASSERT_DEATH(gate(out_of_order(std::abort), {.series = {}, .exhaustive = Exhaustive{}}), gives_a_spelling);
  bool is_reached = false;
  sched::execute(out_of_order([&] { is_reached = true; }), policies::parse(spelling));
  EXPECT_TRUE(is_reached) << spelling;
}

TEST_F(VigilDeathTest, SpeaksInExplainToo) {
  EXPECT_DEATH(explain(out_of_order(std::abort), policies::dfs()), "FAIL workload: the build under dfs aborted");
}

TEST_F(VigilDeathTest, AbortsABuildThatSpinsOrBlocks) {
  Sweep sweep = bfs_then_dfs;
  // Once for `inline` too, which must never meet it.
  sweep.timeout = 2;
  const auto spin = [] {
    for (volatile bool is_on = true; is_on;) {
    }
  };
  const auto block = [] {
    for (;;) pause();
  };
  for (const auto hang : {+spin, +block})
    EXPECT_EXIT(gate(out_of_order(hang), sweep), KilledBySignal(SIGABRT), "under dfs hung\n  it did not end in 2 s");
}

TEST_F(VigilDeathTest, SpeaksForAnotherThreadOfTheBuild) {
  const sched::Workload workload = [builds = std::make_shared<int>()](sched::Engine& /*engine*/) {
    if (++*builds == 2) std::thread(std::abort).join();
    return sched::Outcome{};
  };
  EXPECT_DEATH(gate(workload, {.series = {repeated(policies::tbb(2))}}),
               "under tbb:2 aborted\n  real threads have no seed");
}

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
int endless(int depth) {
  const volatile int kept = depth;
  return kept < 0 ? 0 : endless(depth + 1) + kept;
}

TEST_F(VigilDeathTest, NamesTheScheduleOfAFaultOrAnOverflow) {
  static int* volatile nowhere = nullptr;
  EXPECT_EXIT(gate(out_of_order([] { *nowhere = 1; }), bfs_then_dfs), KilledBySignal(SIGSEGV), "under dfs crashed");
  EXPECT_EXIT(gate(out_of_order([] { endless(0); }), bfs_then_dfs), KilledBySignal(SIGSEGV),
              "overflowed its stack.*under dfs crashed");
}
#endif

TEST_F(VigilDeathTest, IsSilentOnceTheSweepHasEnded) {
  EXPECT_DEATH((gate(out_of_order([] {}), bfs_then_dfs), std::abort()), "^$");
  EXPECT_EXIT((gate(out_of_order([] {}), bfs_then_dfs), std::quick_exit(0)), ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace hopacsota::sim
