#include "sched/support/stack.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <stdexcept>
#include <vector>

#include "sched/support/fiber.h"

namespace hopacsota::sched {
namespace {

int descend(Stack& stack, int levels, const std::function<int()>& bottom) {
  return levels == 0 ? bottom() : stack.deeper([&] { return descend(stack, levels - 1, bottom); }) + 1;
}

TEST(Stack, RecursesFarPastThePhysicalStack) {
  Stack stack;
  EXPECT_EQ(descend(stack, 200'000, [] { return 0; }), 200'000);
}

TEST(Stack, PassesAnExceptionThroughSegmentsAndStaysUsable) {
  Stack stack;
  EXPECT_THROW(descend(stack, 10'000, []() -> int { throw std::range_error("bottom"); }), std::range_error);
  EXPECT_TRUE(stack.is_low());
  EXPECT_EQ(descend(stack, 10'000, [] { return 1; }), 10'001);
}

// The sanitizers allow too few fibers, and would report the probe.
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
/// Whether memory that cannot be read lies within a segment's length below the caller's frame.
bool is_guarded() {
  const auto* frame = static_cast<const char*>(__builtin_frame_address(0));
  for (std::size_t below = 0; below < std::size_t{288} << 10U; below += 4096) {
    if (access(frame - below, F_OK) != 0 && errno == EFAULT) return true;
  }
  return false;
}

TEST(Stack, HasAGuardHoweverManySegmentsThereAre) {
  struct Probe {
    Fiber::Handle fiber;
    int guarded = 0;
  };
  const auto probe_around_switches = [](void* pointer) {
    Probe& probe = *static_cast<Probe*>(pointer);
    probe.guarded += static_cast<int>(is_guarded());
    Stack().deeper([&] {
      probe.fiber->suspend();
      probe.guarded += static_cast<int>(is_guarded());
    });
    probe.guarded += static_cast<int>(is_guarded());
  };
  std::vector<Probe> probes(17'000);
  for (Probe& probe : probes) probe.fiber = Fiber::start(probe_around_switches, &probe);
  Probe& late = probes[16'900];
  late.fiber->enter();
  late.fiber->enter();
  EXPECT_EQ(late.guarded, 3);
}
#endif

}  // namespace
}  // namespace hopacsota::sched
