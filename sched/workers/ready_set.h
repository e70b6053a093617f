#pragma once

#include <algorithm>
#include <deque>

#include "sched/cells/cell.h"
#include "sched/policy.h"

namespace hopacsota::sched {

/// Bodies that could run, by urgency and then by the order of their first claims. That order is the same with any
/// compiler, and it puts a woken body, which others are likely to be waiting for, before those that it has forked.
class ReadySet final : public ReadyBodies {
 public:
  struct Item {
    std::uint64_t rank;
    Cell* cell;
    bool has_stack;
  };

  static std::uint64_t rank_of(const Cell& cell) {
    return std::uint64_t{~cell.forecast.urgency} << 32U | static_cast<std::uint32_t>(cell.id);
  }

  std::size_t size() const override { return items_.size(); }
  ReadyBody at(std::size_t index) const override {
    const Cell& cell = *items_[index].cell;
    return {cell.kind(), cell.key.words, cell.forecast, items_[index].has_stack};
  }
  Cell& operator[](std::size_t index) const { return *items_[index].cell; }
  std::size_t index_of(const Cell& cell) const { return place_of(rank_of(cell)) - items_.begin(); }

  void insert(const Item& item) {
    if (items_.empty() || items_.back().rank < item.rank) return items_.push_back(item);
    const auto place = place_of(item.rank);
    if (place->cell != item.cell) items_.insert(place, item);
  }
  void erase(const Cell& cell) {
    if (!items_.empty() && items_.back().cell == &cell) return items_.pop_back();
    const auto place = place_of(rank_of(cell));
    if (place != items_.end() && place->cell == &cell) items_.erase(place);
  }
  Item take(std::size_t index) {
    const Item item = items_[index];
    index == 0 ? items_.pop_front() : void(items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(index)));
    return item;
  }
  void clear() { items_.clear(); }

 private:
  std::deque<Item>::const_iterator place_of(std::uint64_t rank) const {
    if (items_.empty() || items_.back().rank < rank) return items_.end();
    if (items_.front().rank >= rank) return items_.begin();
    return std::ranges::lower_bound(items_, rank, {}, &Item::rank);
  }

  std::deque<Item> items_;
};

}  // namespace hopacsota::sched
