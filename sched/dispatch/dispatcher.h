#pragma once

// The engine of every policy but `inline`: the life of a cell, from its claim to its end. `Cell::State` shows the
// moves.
//
// One lock guards all of these moves and the merge. A reference to a cell that exists, and an await of an answer that
// is there, take no lock. A driver decides only which body a worker enters next.

#include <memory>
#include <optional>
#include <vector>

#include "sched/cells/cell_store.h"
#include "sched/cells/monitor.h"
#include "sched/dispatch/driver.h"
#include "sched/dispatch/lead.h"
#include "sched/dispatch/merge.h"
#include "sched/dispatch/task.h"
#include "sched/policy.h"
#include "sched/support/held_mutex.h"

namespace hopacsota::sched {

class Dispatcher : public Engine, protected Merge::Listener {
 public:
  Dispatcher(Monitor& monitor, const Policy& policy, Driver& driver, ReadyQueue& ready);

  using Engine::monitor;
  using Engine::run_number;
  Interner& interner() { return interner_; }
  const Policy& policy() const { return policy_; }
  HeldLock lock() { return short_lock(mutex_); }
  /// Only for checks.
  bool is_locked_here() const { return mutex_.is_held_here(); }

  // For running bodies, which do not hold the lock.

  Cell* find(const Key& key) const {
    return exact_.find(key.hash, [&](const Cell& cell) { return cell.key == key; });
  }
  /// The cell of a key that the worker's body did not find. If it is new and forked, it is queued, unless it is to run
  /// in place.
  Cell& claim(Worker& worker, Key key, const Key& name, Need need, Site site);
  /// A poll.
  bool must_give_way(Cell& cell, std::size_t bytes_held);

  // For drivers, which hold the lock if there are threads.

  bool is_over() const { return merge_->is_over(); }
  Cell& cursor() const { return merge_->cursor(); }
  const Lead& lead() const { return lead_; }
  std::size_t running() const { return running_; }
  /// Whether an idle thread should take a ready body.
  bool has_work_to_spare() const;
  /// Made on first use, so a simulation may have any number.
  Worker& worker(std::size_t index);

  /// Gives an idle or queued body to a worker that holds none.
  void enter(Worker& worker, Cell& cell);
  /// Acts on the request of the worker's body. Returns the body that this worker should enter next, if there is one.
  virtual Cell* settle(Worker& worker);
  /// Ends the run, in which nothing can move, with an internal error.
  void stall();
  void abort(std::exception_ptr exception) { merge_->abort(std::move(exception)); }

 protected:
  Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) override;
  /// The cell, and whether it is new.
  virtual std::pair<Cell&, bool> insert(Arena& arena, const Key& key, const Key& name);
  virtual Task* make_task(Cell& cell) { return new Task(*this, cell, is_simulated()); }
  /// The second look of a body that is about to park.
  virtual bool has_answer_now(const Cell& cell) const { return cell.has_answer.load(std::memory_order_relaxed); }

  CellStore& store() { return store_; }
  bool is_simulated() const { return policy_.mode == Policy::Mode::simulation; }

 private:
  void bound(Cell& cell) override;
  void closed(Cell& cell) override { lead_.closed(cell); }
  void told_of_cycle(Cell& cell) override;

  Cell& claim_root(std::string_view phase, const KindBase& kind, Words key);
  void check_lock() const {
    HOPACSOTA_CHECK(is_simulated() || is_locked_here(), "cells and the merge move under the lock");
  }
  void advance();
  void queue(Cell& cell);
  void leave(Worker& worker, Cell::State state, Leave why, const Cell* other = nullptr);
  Cell* wait(Worker& worker);
  Cell* fork_in_place(Worker& worker);
  Cell* publish_answer(Cell& cell);
  /// Queues the waiters that `wakes` picks, and returns the one in whose place a body ran.
  template <class Wakes>
  Cell* wake(Binding& binding, Wakes wakes);
  bool must_yield_to_cursor(const Cell& cell) const;
  void clear_away();

  const Policy& policy_;
  Driver& driver_;
  ReadyQueue& ready_;
  Interner interner_;
  std::vector<std::unique_ptr<Worker>> workers_;
  CellStore store_;
  InsertOnlyTable<Cell> exact_;

  alignas(64) HeldMutex mutex_;
  std::optional<Merge> merge_;
  Lead lead_{0};
  std::size_t running_ = 0;
};

}  // namespace hopacsota::sched
