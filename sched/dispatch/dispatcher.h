#pragma once

// The engine of every policy but `inline`: the life of a cell, from its claim to its end.
//
//   idle ──> queued ──> running ──> ended
//     └─(in place)───────^ │ ├────> parked ──> queued
//                          │ └────> queued      (it announced, forked in place, or gave way to the cursor)
//                          └──────> abandoned   (its name key went to another cell, or the run is over)
//
// One lock guards all of these moves and the merge. A reference to a cell that exists, and an await of an answer that
// is there, take no lock. A driver (`threads.cpp`, `simulation.cpp`) decides only which body a worker enters next.

#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "sched/bell.h"
#include "sched/cell_store.h"
#include "sched/lead.h"
#include "sched/merge.h"
#include "sched/monitor.h"
#include "sched/policy.h"
#include "sched/ready_set.h"
#include "sched/task.h"

namespace hopacsota::sched {

class Dispatcher final : public Engine, private Merge::Listener {
 public:
  Dispatcher(Monitor& monitor, const Policy& policy, Injection* injection);

  using Engine::monitor;
  Interner& interner() { return interner_; }
  const Policy& policy() const { return policy_; }
  Scheduler& scheduler() { return *scheduler_; }
  Injection* injection() const { return injection_; }
  std::unique_lock<std::mutex> lock() { return short_lock(mutex_); }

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
  const ReadySet& ready() const { return ready_; }
  std::size_t running() const { return running_; }
  /// Whether an idle thread should take a ready body.
  bool has_work_to_spare() const;
  Bell& bell() { return bell_; }
  /// Made on first use, so a simulation may have any number.
  Worker& worker(std::size_t index);
  void count_this_thread();

  /// Gives an idle or queued body to a worker that holds none.
  void enter(Worker& worker, Cell& cell);
  /// Acts on the request of the worker's body. Returns the body that this worker should enter next, if there is one.
  Cell* settle(Worker& worker);
  /// Ends the run, in which nothing can move, with an internal error.
  void stall();
  void abort(std::exception_ptr exception) { merge_->abort(std::move(exception)); }

 private:
  Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) override;
  void bound(Cell& cell) override;
  void closed(Cell& cell) override { lead_.closed(cell); }

  Cell& claim_root(std::string_view phase, const KindBase& kind, Words key);
  /// The cell, and whether it is new.
  std::pair<Cell&, bool> insert(Arena& arena, const Key& key, const Key& name);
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
  std::unique_ptr<Scheduler> scheduler_;
  Injection* injection_;
  Interner interner_;
  std::vector<std::unique_ptr<Worker>> workers_;
  CellStore store_;
  InsertOnlyTable<Cell> exact_;

  alignas(64) std::mutex mutex_;
  std::optional<Merge> merge_;
  Lead lead_{0};
  ReadySet ready_;
  std::size_t running_ = 0;
  std::vector<std::thread::id> threads_;
  Bell bell_;
};

/// Each of these runs bodies until the run is over.
void drive_threads(Dispatcher& dispatcher, Scheduler& scheduler);
void drive_simulation(Dispatcher& dispatcher, Scheduler& scheduler, std::size_t workers);

}  // namespace hopacsota::sched
