// Real workers: each takes a body, runs it until it asks for something, and acts on that.

#include "sched/dispatcher.h"

namespace hopacsota::sched {
namespace {

Cell* pick(Dispatcher& dispatcher, Scheduler& scheduler) {
  const Lead& lead = dispatcher.lead();
  if (lead.is_pressing() && dispatcher.cursor().state == Cell::State::queued) return &dispatcher.cursor();
  if (!dispatcher.has_work_to_spare()) return nullptr;
  const ReadySet& ready = dispatcher.ready();
  if (ready.size() == 1) return &ready[0];
  ++dispatcher.monitor().statistics().coverage.choices;
  return &ready[scheduler.pick(ready.size())];
}

void work(Dispatcher& dispatcher, Scheduler& scheduler, Worker& worker, std::unique_lock<std::mutex>& lock) {
  bool is_counted = false;
  for (Cell* next = nullptr; !dispatcher.is_over();) {
    if (worker.cell == nullptr) {
      if (next == nullptr) next = pick(dispatcher, scheduler);
      if (next == nullptr) {
        dispatcher.running() == 0 ? dispatcher.stall() : dispatcher.bell().wait(lock);
        continue;
      }
      if (!std::exchange(is_counted, true)) dispatcher.count_this_thread();
      dispatcher.enter(worker, *next);
    }
    if (dispatcher.has_work_to_spare()) dispatcher.bell().ring();
    Task& task = *worker.cell->task;
    lock.unlock();
    task.go_on(worker);
    lock_briefly(lock);
    next = dispatcher.settle(worker);
  }
}

}  // namespace

void drive_threads(Dispatcher& dispatcher, Scheduler& scheduler) {
  // Made here, so that no thread's first allocation, which is slow, is made under the lock.
  dispatcher.worker(dispatcher.policy().workers - 1);
  scheduler.employ([&](std::size_t index) {
    auto lock = dispatcher.lock();
    try {
      work(dispatcher, scheduler, dispatcher.worker(index), lock);
    } catch (...) {
      dispatcher.abort(std::current_exception());
    }
    dispatcher.bell().ring_all();
  });
}

}  // namespace hopacsota::sched
