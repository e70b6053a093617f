#pragma once

#include <algorithm>
#include <cstddef>

#include "sched/cells/cell.h"

namespace hopacsota::sched {

/// How far evaluation has run ahead of the merge's cursor. Work that is ahead may never count, and may never end.
///
/// Time is in ticks. A poll ahead of the cursor runs up a debt, which is forgiven when the merge gets there, and is
/// paid off by the cursor's own progress. So past the allowance the cursor has at least half of one worker.
/// It is under the merge's lock, so a worker tallies what it starts and keeps, and adds that when it next has the lock.
class Lead {
 public:
  struct Tally {
    std::ptrdiff_t bodies = 0;
    std::ptrdiff_t bytes = 0;

    void started_ahead(Cell& cell) {
      if (!std::exchange(cell.ahead.is_counted, true)) ++bodies;
    }
    /// A body that is ahead has this much memory besides its key.
    void holds(Cell& cell, std::size_t held) {
      held += cell.key.words.size_bytes();
      bytes += static_cast<std::ptrdiff_t>(held - std::exchange(cell.ahead.bytes, held));
    }
  };

  /// For each body that the merge closes, `earned_bodies` more may be ahead. With a fixed cap, a wide program would
  /// fill it with bodies that the merge reaches late, and leave all work to the cursor.
  explicit Lead(std::uint64_t allowed_polls, std::ptrdiff_t earned_bodies = 0)
      : allowance_(allowed_polls * ticks_per_poll), earned_bodies_(earned_bodies) {}

  /// The cursor's body must have a worker before any other.
  bool is_pressing() const { return debt_ > allowance_ || is_full(); }
  /// No other body may run.
  bool is_full() const { return ahead_.bodies > allowed_bodies_ || ahead_.bytes > most_bytes; }

  void add(Tally& tally) {
    ahead_.bodies += std::exchange(tally.bodies, 0);
    ahead_.bytes += std::exchange(tally.bytes, 0);
  }

  void polled_ahead(Cell& cell, std::size_t bytes) {
    debt_ += ticks_per_poll;
    cell.ahead.ticks += ticks_per_poll;
    ahead_.holds(cell, bytes);
  }

  void polled_at_cursor(Cell& cell) {
    pay(ticks_per_poll);
    reached(cell);
  }

  /// The merge has come to the cell, or never will.
  void reached(Cell& cell) {
    const Cell::Ahead ahead = std::exchange(cell.ahead, {});
    ahead_.bodies -= ahead.is_counted ? 1 : 0;
    ahead_.bytes -= static_cast<std::ptrdiff_t>(ahead.bytes);
    pay(ahead.ticks + 1);
  }

  void closed(Cell& cell) {
    reached(cell);
    allowed_bodies_ = std::min(allowed_bodies_ + earned_bodies_, most_bodies);
  }

  static constexpr std::ptrdiff_t first_bodies = 8192;
  static constexpr std::ptrdiff_t most_bodies = 131'072;
  static constexpr std::ptrdiff_t most_bytes = std::ptrdiff_t{512} << 20U;

 private:
  static constexpr std::uint64_t ticks_per_poll = 32;

  void pay(std::uint64_t ticks) { debt_ -= std::min(debt_, ticks); }

  std::uint64_t allowance_;
  std::ptrdiff_t earned_bodies_;
  std::ptrdiff_t allowed_bodies_ = first_bodies;
  std::uint64_t debt_ = 0;
  Tally ahead_;
};

}  // namespace hopacsota::sched
