#include "sched/workers/worker_queues.h"

#include <array>

#include "sched/dispatch/task.h"

namespace hopacsota::sched {

std::size_t WorkerQueues::size() const {
  std::size_t size = 0;
  for (const Queue& queue : queues_) size += queue.size.load();
  return size;
}

void WorkerQueues::insert(Cell& cell, const Worker& worker, bool has_stack) {
  Queue& queue = queues_[queues_.size() == 1 ? 0 : worker.index];
  const std::lock_guard lock(queue.mutex);
  queue.bodies.insert({ReadySet::rank_of(cell), &cell, has_stack});
  // Sequentially consistent: either a worker that is about to sleep sees this, or this one then sees it asleep.
  queue.size = queue.bodies.size();
}

void WorkerQueues::erase(const Cell& cell) {
  if (queues_.size() > 1) return;
  Queue& queue = queues_.front();
  queue.bodies.erase(cell);
  queue.size.store(queue.bodies.size(), std::memory_order_relaxed);
}

void WorkerQueues::clear() {
  for (Queue& queue : queues_) {
    queue.bodies.clear();
    queue.size = 0;
  }
}

Cell* WorkerQueues::take(const Worker& worker, Scheduler& scheduler, Coverage& coverage) {
  Queue& queue = queues_[worker.index];
  do {
    const std::lock_guard lock(queue.mutex);
    if (queue.bodies.size() == 0) continue;
    const bool has_choice = queue.bodies.size() > 1;
    coverage.choices += has_choice ? 1 : 0;
    Cell* cell = queue.bodies.take(has_choice ? scheduler.pick(queue.bodies) : 0).cell;
    queue.size.store(queue.bodies.size(), std::memory_order_relaxed);
    return cell;
  } while (steal(worker.index));
  return nullptr;
}

bool WorkerQueues::steal(std::size_t thief) {
  std::array<ReadySet::Item, 64> loot{};
  std::size_t count = 0;
  for (std::size_t step = 1; step < queues_.size() && count == 0; ++step) {
    Queue& victim = queues_[(thief + step) % queues_.size()];
    if (victim.size.load() == 0) continue;
    const std::lock_guard lock(victim.mutex);
    const std::size_t half = std::min((victim.bodies.size() + 1) / 2, loot.size());
    while (count < half) loot[count++] = victim.bodies.take(0);
    victim.size.store(victim.bodies.size(), std::memory_order_relaxed);
  }
  if (count == 0) return false;
  Queue& own = queues_[thief];
  const std::lock_guard lock(own.mutex);
  for (std::size_t index = 0; index < count; ++index) own.bodies.insert(loot[index]);
  own.size = own.bodies.size();
  return true;
}

}  // namespace hopacsota::sched
