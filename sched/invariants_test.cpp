// Each of these breaks one invariant on purpose. Release builds check none.

#include <gtest/gtest.h>

#include <array>

#include "sched/cells/cell_store.h"
#include "sched/support/short_mutex.h"

namespace hopacsota::sched {
namespace {

class Empty final : public Kind<int> {
 public:
  Empty() : Kind("empty") {}
  void run(Body& /*body*/, Words /*key*/, Owner<int> owner) const override { std::move(owner).fill(0, 0); }
};

class InvariantDeathTest : public testing::Test {
  void SetUp() override {
    if (!checks_invariants) GTEST_SKIP();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
};

TEST_F(InvariantDeathTest, ACellDoesNotEndWithoutRunning) {
  const Empty kind;
  Binding binding{Key(0, kind, {})};
  Cell cell(binding.key, binding);
  cell.move_to(Cell::State::queued);
  EXPECT_DEATH(cell.move_to(Cell::State::ended), "arrows");
}

TEST_F(InvariantDeathTest, OnlyItsHolderLetsGoOfTheLock) {
  ShortMutex mutex;
  EXPECT_DEATH(mutex.unlock(), "holder");
}

TEST_F(InvariantDeathTest, AMarkEndsWithItsMemory) {
  Arena arena;
  arena.allocate(8);
  const Arena::Mark early = arena.mark();
  arena.allocate(8);
  const Arena::Mark late = arena.mark();
  arena.rewind(early);
  EXPECT_DEATH(arena.rewind(late), "a mark ends");
}

TEST_F(InvariantDeathTest, AKeyLiesInItsCellsArena) {
  const Empty kind;
  const std::array<Word, 1> on_the_stack = {1};
  const Key key(0, kind, on_the_stack);
  Binding binding{Key(0, kind, {})};
  CellStore store;
  EXPECT_DEATH(store.make_cell(key, binding), "a key lasts");
}

}  // namespace
}  // namespace hopacsota::sched
