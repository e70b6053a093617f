#include "sched/support/interner.h"

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <thread>
#include <vector>

namespace hopacsota::sched {
namespace {

TEST(Interner, GivesEqualContentsOneAddressAtEveryLength) {
  Interner interner;
  std::set<const Interned*> distinct;
  for (std::size_t size = 0; size < 70; ++size) {
    const std::string text(size, '\0');
    const Interned* item = interner.intern(text);
    EXPECT_EQ(item->text(), text);
    EXPECT_EQ(item, interner.intern(std::string(text)));
    distinct.insert(item);
  }
  EXPECT_EQ(distinct.size(), 70);
}

TEST(Interner, AgreesAcrossThreadsWhileItGrows) {
  Interner interner(7);
  std::vector<std::vector<const Interned*>> seen(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(seen.size());
    for (auto& items : seen) {
      threads.emplace_back([&] {
        for (int number = 0; number < 20'000; ++number) items.push_back(interner.intern(std::to_string(number)));
      });
    }
  }
  for (const auto& items : seen) EXPECT_EQ(items, seen[0]);
  EXPECT_EQ(std::set(seen[0].begin(), seen[0].end()).size(), 20'000);
}

TEST(Interner, SaltsItsHashes) { EXPECT_NE(Interner(1).intern("name")->hash, Interner(2).intern("name")->hash); }

}  // namespace
}  // namespace hopacsota::sched
