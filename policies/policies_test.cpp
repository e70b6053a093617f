#include "policies/policies.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <thread>

#include "policies/depart.h"
#include "policies/forkers_first.h"
#include "sched/events.h"
#include "sched/interrupt.h"
#include "sched/support/generator.h"
#include "sched/testing/test_policies.h"

namespace hopacsota::policies {
namespace {

using namespace sched::test;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Graph tree{{{{fork(1), fork(2), fork(3)}}, {{fork(4), await(5)}}, {{await(5)}}, {{print()}}, {}, {{print()}}}};

/// The nodes of `tree`, in the order that they end.
std::string ending_order(const std::string& spelling) {
  struct Endings : sched::EventConsumer {
    void consume(const sched::Event& event) override {
      if (event.type != sched::Event::Type::left || event.leave != sched::Leave::filled) return;
      if (event.kind->name() == "node") order += std::to_string(event.key[0]);
    }
    std::string order;
  } endings;
  sched::execute(workload_of(tree), parse(spelling), &endings);
  return endings.order;
}

TEST(Generator, GivesThePublishedOutputOfSplitMix64) {
  sched::Generator generator(1234567);
  EXPECT_EQ(generator.next(), 6457827717110365317U);
  EXPECT_EQ(generator.next(), 3203168211198807973U);
}

TEST(Policies, TakeReadyBodiesInTheirOwnOrder) {
  EXPECT_EQ(ending_order("inline"), "451230");
  EXPECT_EQ(ending_order("depart:0"), "451230");
  EXPECT_EQ(ending_order("dfs"), "035214");
  EXPECT_EQ(ending_order("bfs"), "051234");
}

TEST(Policies, KeepTheScheduleOfASeed) {
  EXPECT_EQ(ending_order("random:1"), "052314");
  EXPECT_EQ(ending_order("sim:1:2"), "051324");
  EXPECT_EQ(ending_order("sim:18446744073709551615:4"), "034512");
  EXPECT_EQ(ending_order("pct:1:3"), "451230");
  EXPECT_EQ(sched::execute(workload_of(tree), sim(7, 3)).statistics.schedule, 816718894550971867U);
  EXPECT_EQ(sched::execute(workload_of(tree), pct(7, 3)).statistics.schedule, 798603830600792243U);
}

TEST(Policies, VaryWithTheSeed) {
  for (const std::string_view form : {"random:{}", "sim:{}:3", "pct:{}:3"}) {
    std::set<std::string> orders;
    for (int seed = 0; seed < 100; ++seed) orders.insert(ending_order(fmt::format(fmt::runtime(form), seed)));
    EXPECT_GT(orders.size(), 5) << form;
  }
}

TEST(ForkersFirst, PassesOverKnownLeavesOnlyWhileTheFrontierIsNarrow) {
  struct Ready : sched::ReadyBodies {
    std::size_t size() const override { return forecasts.size(); }
    sched::ReadyBody at(std::size_t index) const override { return {kind, {}, forecasts[index], false}; }

    Graph graph;
    Counters counters;
    NodeKind kind{"node", sched::OnReentry::cycle_if_awaited, graph, counters};
    std::vector<sched::Forecast> forecasts = {{.family = 1}, {.family = 2}, {.family = 3}};
  } ready;
  ForkersFirst scheduler;
  EXPECT_EQ(scheduler.pick(ready), 0);
  scheduler.ended(ready.at(0), true);
  EXPECT_NE(scheduler.pick(ready), 0);
  ready.forecasts.resize(ForkersFirst::narrow + 1);
  EXPECT_EQ(scheduler.pick(ready), 0);
  ready.forecasts.resize(2);
  scheduler.ended(ready.at(0), false);
  EXPECT_EQ(scheduler.pick(ready), 0);
}

TEST(Depart, FollowsTheChosenBodyAndThenReturnsToCanonicalOrder) {
  EXPECT_EQ(ending_order("depart:0:evaluate:0-0"), "045123");
}

TEST(Depart, RefusesADepartureThatItCannotMake) {
  for (const char* spelling :
       {"depart:0:evaluate:0-99", "depart:0:evaluate:999-0", "depart:0:other:0-0", "depart:0:evaluate:0-0:0-1"}) {
    EXPECT_THROW(ending_order(spelling), sched::NoSuchSchedule) << spelling;
  }
}

/// Its forked bodies end only once so many guests have started, which takes a thread for each.
class Rendezvous final : public sched::Kind<int> {
 public:
  explicit Rendezvous(sched::Word guests, sched::Word latecomers = 0)
      : Kind("rendezvous"), guests_(guests), latecomers_(latecomers) {}

  void run(sched::Body& body, sched::Words key, sched::Owner<int> owner) const override {
    if (key.empty()) {
      for (sched::Word guest = 0; guest < guests_ + latecomers_; ++guest) body.fork(*this, {&guest, 1});
    } else {
      for (++arrived_; arrived_ < guests_;) std::this_thread::yield();
    }
    std::move(owner).fill(0, 0);
  }

 private:
  sched::Word guests_;
  sched::Word latecomers_;
  mutable std::atomic<sched::Word> arrived_ = 0;
};

TEST(Tbb, RunsBodiesOnAsManyThreadsAsAsked) {
  for (const std::size_t threads : {2, 8}) {
    const sched::Workload workload = [&](sched::Engine& engine) {
      engine.run("meet", Rendezvous(threads));
      return sched::Outcome{};
    };
    sched::Policy policy = tbb(threads);
    policy.cores = threads;
    EXPECT_EQ(sched::execute(workload, policy).statistics.threads, threads);
  }
}

TEST(Tbb, RunsMoreBodiesThanCoresFromALongBacklog) {
  sched::Policy policy = tbb(3);
  policy.cores = 2;
  const sched::Workload workload = [&](sched::Engine& engine) {
    engine.run("meet", Rendezvous(3, 1000));
    return sched::Outcome{};
  };
  EXPECT_EQ(sched::execute(workload, policy).statistics.threads, 3);
}

TEST(Tbb, StartsNoThreadsForLaterBuilds) {
  const auto threads_after_a_build = [] {
    sched::execute(workload_of(tree), tbb(8));
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const std::ptrdiff_t first = threads_after_a_build();
  for (int build = 0; build < 50; ++build) ASSERT_EQ(threads_after_a_build(), first);
}

TEST(Policies, LeaveAnEndlessBuildWhenInterrupted) {
  static std::atomic<int> questions;
  sched::interruption = [] { return ++questions > 100; };
  for (const sched::Policy& policy : parse_list("inline,bfs,tbb:4,sim:1:3")) {
    questions = 0;
    EXPECT_THROW(sched::execute(workload_of({{{{fork(1), await(2)}}, {{loop()}}, {{loop()}}}}), policy),
                 sched::Interrupted);
  }
  sched::interruption = nullptr;
}

TEST(Parse, ReadsBackEverySpelling) {
  for (const char* spelling : {"inline", "dfs", "bfs", "random:18446744073709551615", "tbb", "tbb:3", "sim:0:1",
                               "pct:5:1024", "depart:4", "depart:4:front:1-2:evaluate:3-0:9-1"}) {
    EXPECT_EQ(parse(spelling).spelling, spelling);
  }
}

TEST(Parse, ReadsSeedsAsDecimal) { EXPECT_EQ(parse("random:010").spelling, "random:10"); }

TEST(Parse, IgnoresSpacesAroundListItems) { EXPECT_EQ(parse_list("dfs, sim:1:2 ").at(1).spelling, "sim:1:2"); }

TEST(Parse, SaysWhatIsAccepted) {
  for (const char* spelling :
       {"", "dsf", "dfs:1", "random", "random:-1", "random:18446744073709551616", "tbb:0", "tbb:", "tbb:1025", "sim:1",
        "pct:x:2", "depart", "depart:1:3-1", "depart:1:evaluate", "depart:1:evaluate:3", "depart:1::3-1"}) {
    EXPECT_THAT([&] { parse(spelling); },
                ThrowsMessage<BadSpelling>(AllOf(HasSubstr(fmt::format("`{}`", spelling)), HasSubstr("sim:SEED:N"))));
  }
}

}  // namespace
}  // namespace hopacsota::policies
