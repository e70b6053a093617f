#pragma once

#include <atomic>
#include <vector>

#include "sched/dispatch/driver.h"
#include "sched/execute.h"
#include "sched/workers/ready_set.h"

namespace hopacsota::sched {

/// A queue for each thread. A worker lists what it forks or wakes in its own, and steals when that is empty. A body
/// that was taken some other way stays listed until a worker comes to it, unless there is only one queue.
class WorkerQueues final : public ReadyQueue {
 public:
  explicit WorkerQueues(std::size_t threads) : queues_(threads) {}

  const ReadySet& only() const { return queues_.front().bodies; }
  /// Of them all.
  std::size_t size() const;

  void insert(Cell& cell, const Worker& worker, bool has_stack) override;
  void erase(const Cell& cell) override;
  void clear() override;

  /// The body that the scheduler picks from the worker's own queue, or none if all queues are empty.
  Cell* take(const Worker& worker, Scheduler& scheduler, Coverage& coverage);

 private:
  struct alignas(64) Queue {
    ShortMutex mutex;
    ReadySet bodies;
    /// For those who hold no lock.
    alignas(64) std::atomic<std::size_t> size = 0;
  };

  bool steal(std::size_t thief);

  std::vector<Queue> queues_;
};

}  // namespace hopacsota::sched
