#pragma once

#include <algorithm>
#include <deque>

#include "sched/dispatch/driver.h"

namespace hopacsota::sched {

/// The bodies that could run, by the order of their first claims. That order is the same with any compiler, and it puts
/// a woken body, which others are likely to be waiting for, before those that it has forked.
class ReadySet final : public ReadyQueue {
 public:
  std::size_t size() const override { return cells_.size(); }
  Cell& operator[](std::size_t index) const { return *cells_[index]; }
  std::size_t index_of(const Cell& cell) const { return place_of(cell) - cells_.begin(); }

  void insert(Cell& cell) override { cells_.insert(place_of(cell), &cell); }
  void erase(const Cell& cell) override { cells_.erase(place_of(cell)); }
  void clear() override { cells_.clear(); }

 private:
  std::deque<Cell*>::const_iterator place_of(const Cell& cell) const {
    if (cells_.empty() || cells_.back()->id < cell.id) return cells_.end();
    if (cells_.front()->id >= cell.id) return cells_.begin();
    return std::ranges::lower_bound(cells_, cell.id, {}, &Cell::id);
  }

  std::deque<Cell*> cells_;
};

}  // namespace hopacsota::sched
