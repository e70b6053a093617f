#include "sched/support/stack.h"

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>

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

}  // namespace
}  // namespace hopacsota::sched
