#pragma once

// The engine of every policy but `inline`. `dispatcher.cpp` has a run, its claims and its merge, and `moves.cpp` the
// life of a cell, which `Cell::State` shows. A driver decides only which body a worker enters next.
//
// No lock is on every worker's path. A claim and a cell's moves take the lock of its name key, and a reference to a
// cell that exists, or an await of an answer that is there, takes none. The merge has a lock of its own, which a worker
// with other work only tries, now and then. Locks are taken in this order: the merge's, a name key's, and then that of
// a table, a queue or the events.

#include <atomic>
#include <vector>

#include "sched/cells/monitor.h"
#include "sched/dispatch/driver.h"
#include "sched/dispatch/lead.h"
#include "sched/dispatch/merge.h"
#include "sched/dispatch/task.h"
#include "sched/policy.h"

namespace hopacsota::sched {

class Dispatcher : public Engine, protected Merge::Listener {
 public:
  /// A reference that did not find its cell.
  struct Claim {
    Key key;
    Key name;
    Forecast forecast;
    Need need;
    Site site;
  };

  Dispatcher(Monitor& monitor, const Policy& policy, Driver& driver, ReadyQueue& ready);

  using Engine::monitor;
  using Engine::run_number;
  Interner& interner() { return interner_; }
  const Policy& policy() const { return policy_; }

  // For running bodies.

  Cell* find(const Key& key) {
    return exact_[key.hash].find(key.hash, [&](const Cell& cell) { return cell.key == key; });
  }
  /// If the cell is new and forked, it is queued, unless it is to run in place.
  Cell& claim(Worker& worker, const Claim& claim);
  /// Has an awaited body run beside its caller, and returns whether that is worth a guess at its answer.
  bool start_beside(Worker& worker, Cell& callee);
  /// A poll.
  bool must_give_way(Worker& worker, std::size_t bytes_held);

  // For drivers. The first four say what the merge last found.

  bool is_over() const { return standing_.load() == Standing::over; }
  /// As in `Lead`.
  bool is_pressing() const { return standing_.load() >= Standing::pressing; }
  bool is_full() const { return standing_.load() >= Standing::full; }
  Cell& cursor() const { return *cursor_.load(); }
  /// Made on first use, so a simulation may have any number. Threads ask for their last before any starts.
  Worker& worker(std::size_t index);
  /// Where a worker counts what its schedule exercised.
  Statistics& statistics(Worker& worker) { return is_shared_ ? worker.statistics : monitor().statistics(); }

  /// Gives a body to a worker that holds none, if it is still idle or queued.
  bool enter(Worker& worker, Cell& cell);
  /// Acts on the request of the worker's body. Returns the body that this worker must try next, if there is one.
  virtual Cell* settle(Worker& worker);
  /// Walks the merge as far as the lists go. Unless it insists, it leaves that to another worker that is at it.
  void catch_up(Worker& worker, bool insists);
  /// Ends the run, in which nothing can move, with an internal error.
  void stall();
  void abort(std::exception_ptr exception);

 protected:
  Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) override;
  /// The second look of a claim, which holds the lock of the name key.
  virtual Cell* find_again(Worker& /*worker*/, const Key& key, Binding*& /*binding*/) { return find(key); }
  virtual Task* make_task(Cell& cell) { return new Task(*this, cell, is_simulated()); }
  /// The second look of a body that is about to park.
  virtual bool has_answer_now(const Cell& cell) const { return cell.has_answer.load(std::memory_order_relaxed); }

  bool is_simulated() const { return policy_.mode == Policy::Mode::simulation; }

 private:
  enum class Standing : std::uint8_t { free, pressing, full, over };

  std::vector<Cell*> cells() const override;
  void bound(Cell& cell) override;
  void closed(Cell& cell) override { lead_.closed(cell); }
  void told_of_cycle(Cell& cell, Binding& awaited) override;

  Cell& insert(Worker& worker, const Claim& claim, std::uint32_t identity);
  /// Takes the merge's lock, if it is free or the worker has gone long without it.
  std::unique_lock<ShortMutex> lock_merge(Worker& worker, bool insists);
  void advance(Worker& worker);
  void publish_standing();
  bool must_yield_to_cursor(const Cell& cell) const;
  void clear_away();
  void clear_away(Cell& cell);

  /// Marks a cell as queued. The caller lists it, or hands it to its own worker.
  void make_ready(Cell& cell);
  void queue(Worker& worker, Cell& cell);
  void queue_if_idle(Worker& worker, Cell& cell);
  void leave(Worker& worker, Leave why, const Cell* other = nullptr);
  void weigh(Worker& worker);
  void requeue(Worker& worker, Leave why, const Cell* other = nullptr);
  Cell* wait(Worker& worker);
  Cell* fork_in_place(Worker& worker);
  Cell* finish(Worker& worker);
  /// Readies the waiters that `wakes` picks. With `keeps_caller` it returns, unlisted, one in whose place a body ran.
  template <class Wakes>
  Cell* wake(Worker& worker, Binding& binding, bool keeps_caller, Wakes wakes);

  const Policy& policy_;
  /// Whether several threads run bodies.
  const bool is_shared_;
  Driver& driver_;
  ReadyQueue& ready_;
  Interner interner_;
  std::vector<std::unique_ptr<Worker>> workers_;
  ShardedTable<Binding> bindings_;
  ShardedTable<Cell> exact_;
  std::atomic<Standing> standing_ = Standing::free;

  alignas(64) ShortMutex merge_mutex_;
  std::optional<Merge> merge_;
  Lead lead_{0};
  /// The holder of the merge's lock, whose queue gets what the merge wakes.
  Worker* walker_ = nullptr;
  std::atomic<Cell*> cursor_ = nullptr;
};

}  // namespace hopacsota::sched
