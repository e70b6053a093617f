#pragma once

// An insert-only hash set of pointers, with open addressing.
//
// Readers take no lock. A slot goes from null to its final value once, and a table that has been outgrown stays
// allocated, so a reader sees either an item or a miss. A miss may be out of date, so a writer looks again under the
// lock.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "sched/support/short_mutex.h"

namespace hopacsota::sched {

/// `Item` has a member `hash`. The table does not own its items.
template <class Item>
class InsertOnlyTable {
 public:
  template <class Matches>
  Item* find(std::uint32_t hash, Matches&& matches) const {
    const Slots* slots = current_.load(std::memory_order_acquire);
    if (slots == nullptr) return nullptr;
    for (std::size_t index = hash;; ++index) {
      Item* item = slots->items[index & slots->mask].load(std::memory_order_acquire);
      if (item == nullptr || (item->hash == hash && matches(*item))) return item;
    }
  }

  /// Returns the matching item, which `make` provides, under the table's lock, if there is none yet.
  template <class Matches, class Make>
  Item* insert(std::uint32_t hash, Matches&& matches, Make&& make) {
    const std::lock_guard lock(mutex_);
    if (Item* item = find(hash, matches)) return item;
    Item* item = make();
    if (owned_ == nullptr || size_ * 2 > owned_->mask) grow();
    place(*owned_, item);
    ++size_;
    return item;
  }

 private:
  struct Slots {
    std::size_t mask;
    std::vector<std::atomic<Item*>> items;
    std::unique_ptr<Slots> outgrown;
  };

  static void place(Slots& slots, Item* item) {
    std::size_t index = item->hash;
    while (slots.items[index & slots.mask].load(std::memory_order_relaxed) != nullptr) ++index;
    slots.items[index & slots.mask].store(item, std::memory_order_release);
  }

  void grow() {
    const std::size_t capacity = owned_ == nullptr ? 32 : owned_->items.size() * 4;
    auto slots = std::make_unique<Slots>(Slots{capacity - 1, std::vector<std::atomic<Item*>>(capacity), nullptr});
    if (owned_ != nullptr) {
      for (const std::atomic<Item*>& slot : owned_->items) {
        if (Item* item = slot.load(std::memory_order_relaxed)) place(*slots, item);
      }
    }
    slots->outgrown = std::move(owned_);
    owned_ = std::move(slots);
    current_.store(owned_.get(), std::memory_order_release);
  }

  std::atomic<const Slots*> current_ = nullptr;
  /// What writers change is kept off the cache line that readers load.
  alignas(64) ShortMutex mutex_;
  std::unique_ptr<Slots> owned_;
  std::size_t size_ = 0;
};

/// Tables that share the hashes among them, so that writers seldom meet.
template <class Item>
class ShardedTable {
 public:
  /// A power of two, up to 256.
  explicit ShardedTable(std::size_t shards) : shards_(shards), mask_(shards - 1) {}

  InsertOnlyTable<Item>& operator[](std::uint32_t hash) { return shards_[hash >> 24U & mask_]; }

 private:
  std::vector<InsertOnlyTable<Item>> shards_;
  std::size_t mask_;
};

}  // namespace hopacsota::sched
