// Real workers: each takes a body, runs it until it asks for something, and acts on that.

#include <atomic>
#include <chrono>
#include <thread>

#include "sched/dispatcher.h"

namespace hopacsota::sched {
namespace {

/// Lets workers go on together. They stay awake for it, since waking takes longer than a small run.
class Gathering {
 public:
  explicit Gathering(std::size_t workers) : missing_(static_cast<std::ptrdiff_t>(workers)) {}

  void arrive() {
    // A scheduler may lend fewer threads than were asked for, and the run must end all the same.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    for (--missing_; missing_ > 0; std::this_thread::yield()) {
      if (std::chrono::steady_clock::now() > deadline) missing_ = 0;
    }
  }

 private:
  std::atomic<std::ptrdiff_t> missing_;
};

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
  Gathering gathering(dispatcher.policy().workers);
  scheduler.employ([&](std::size_t index) {
    if (dispatcher.policy().gathers_workers) gathering.arrive();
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
