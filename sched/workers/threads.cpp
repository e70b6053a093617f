// Real workers: each takes a body, runs it until it asks for something, and acts on that.

#include <atomic>
#include <chrono>
#include <thread>

#include "sched/dispatch/dispatcher.h"
#include "sched/workers/bell.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched {
namespace {

/// Lets workers go on together. They stay awake for it, since waking takes longer than a small run.
class Gathering {
 public:
  explicit Gathering(std::size_t workers) : missing_(static_cast<std::ptrdiff_t>(workers)) {}

  void arrive() {
    // A thread may fail to come, and the run must end all the same.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    for (--missing_; missing_ > 0; std::this_thread::yield()) {
      if (std::chrono::steady_clock::now() > deadline) missing_ = 0;
    }
  }

 private:
  std::atomic<std::ptrdiff_t> missing_;
};

class Threads final : public Driver {
 public:
  Threads(Scheduler& scheduler, const ReadySet& ready, Bell& bell)
      : scheduler_(scheduler), ready_(ready), bell_(bell) {}

 private:
  void offer_work() override { bell_.ring(); }

  void drive(Dispatcher& dispatcher, std::string_view phase) override {
    scheduler_.begin(phase);
    // Made here, so that no thread's first allocation, which is slow, is made under the lock.
    dispatcher.worker(dispatcher.policy().workers - 1);
    Gathering gathering(scheduler_.threads(dispatcher.policy().workers));
    scheduler_.employ([&](std::size_t index) {
      if (dispatcher.policy().gathers_workers) gathering.arrive();
      HeldLock lock = dispatcher.lock();
      try {
        work(dispatcher, dispatcher.worker(index), lock);
      } catch (...) {
        dispatcher.abort(std::current_exception());
      }
      bell_.ring_all();
    });
  }

  Cell* pick(Dispatcher& dispatcher) {
    const Lead& lead = dispatcher.lead();
    if (lead.is_pressing() && dispatcher.cursor().state() == Cell::State::queued) return &dispatcher.cursor();
    if (!dispatcher.has_work_to_spare()) return nullptr;
    if (ready_.size() == 1) return &ready_[0];
    ++dispatcher.monitor().statistics().coverage.choices;
    return &ready_[scheduler_.pick(ready_.size())];
  }

  void work(Dispatcher& dispatcher, Worker& worker, HeldLock& lock) {
    bool is_counted = false;
    for (Cell* next = nullptr; !dispatcher.is_over();) {
      if (worker.cell == nullptr) {
        if (next == nullptr) next = pick(dispatcher);
        if (next == nullptr) {
          dispatcher.running() == 0 ? dispatcher.stall() : bell_.wait(lock);
          continue;
        }
        if (!std::exchange(is_counted, true)) count_this_thread(dispatcher);
        dispatcher.enter(worker, *next);
      }
      if (dispatcher.has_work_to_spare()) bell_.ring();
      Task& task = *worker.cell->task;
      lock.unlock();
      task.go_on(worker);
      lock_briefly(lock);
      next = dispatcher.settle(worker);
    }
  }

  void count_this_thread(Dispatcher& dispatcher) {
    if (std::ranges::find(threads_, std::this_thread::get_id()) != threads_.end()) return;
    threads_.push_back(std::this_thread::get_id());
    dispatcher.monitor().statistics().threads = threads_.size();
  }

  Scheduler& scheduler_;
  const ReadySet& ready_;
  Bell& bell_;
  std::vector<std::thread::id> threads_;
};

}  // namespace

std::unique_ptr<Driver> make_thread_driver(Scheduler& scheduler, const ReadySet& ready, Bell& bell) {
  return std::make_unique<Threads>(scheduler, ready, bell);
}

}  // namespace hopacsota::sched
