// Each of these takes real threads through one hand-over of the engine. They are small, so that `hopacsota threads` can
// sweep their schedules at every shared access, as CI does.

#include "sched/events.h"
#include "sched/testing/test_policies.h"

namespace hopacsota::sched::test {
namespace {

/// It checks that cells are numbered in the order of their events, and that calls never overlap.
class Claims final : public EventConsumer {
  void consume(const Event& event) override {
    EXPECT_FALSE(is_busy_.exchange(true));
    if (event.type == Event::Type::restarted) count_ = 0;
    if (event.type == Event::Type::claimed) count_ += 1;
    EXPECT_TRUE(event.body == BodyId::none || static_cast<std::size_t>(event.body) < count_);
    is_busy_ = false;
  }

  std::atomic<bool> is_busy_ = false;
  std::size_t count_ = 0;
};

void expect_same_on_threads(const Graph& graph, EventConsumer* events = nullptr) {
  Policy policy = policies::tbb(3);
  policy.cores = 3;
  policy.gathers_workers = true;
  EXPECT_EQ(execute(workload_of(graph), policy, events).outcome, execute(workload_of(graph), {}).outcome);
}

Graph shared_callees() {
  const Node caller{{await(4), fork(5), print(), await(5)}};
  return {{{{fork(1), fork(2), fork(3), await(4)}}, caller, caller, caller, {{print()}, {}, 4}, {{print()}, 0, 5}}};
}

TEST(OnThreads, CallersClaimAndAwaitTheSameCells) { expect_same_on_threads(shared_callees()); }

TEST(OnThreads, EventsComeOneAtATime) {
  Claims claims;
  expect_same_on_threads(shared_callees(), &claims);
}

TEST(OnThreads, TheMergeWakesTheCallersOfNamesakes) {
  expect_same_on_threads({{{{fork(1), fork(3), await(2, 1)}},
                           {{work(1), await(2)}},
                           {{fail().in_variant(1), print()}, {}, 5},
                           {{fork(2, 2), await(2, 3)}}}});
}

TEST(OnThreads, TheMergeAnswersACycle) {
  expect_same_on_threads({.nodes = {{{fork(1), fork(2), fork(3)}}, {{recover(2)}}, {{recover(3)}}, {{recover(1)}}},
                          .on_reentry = OnReentry::recover});
}

TEST(OnThreads, AFailureEndsBodiesThatWaitOrNeverEnd) {
  expect_same_on_threads({{{{fork(1), fork(2), await(2)}}, {{work(2), fail()}}, {{loop()}}}});
}

}  // namespace
}  // namespace hopacsota::sched::test
