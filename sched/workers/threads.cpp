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
  Threads(Scheduler& scheduler, WorkerQueues& ready, Bell& bell) : scheduler_(scheduler), ready_(ready), bell_(bell) {}

 private:
  void offer_work() override {
    if (bell_.wants_ring() && has_work()) bell_.ring();
  }

  void drive(Dispatcher& dispatcher, std::string_view phase) override {
    dispatcher_ = &dispatcher;
    busy_ = 0;
    bell_.reset();
    scheduler_.begin(phase);
    dispatcher.worker(dispatcher.policy().workers - 1);
    Gathering gathering(scheduler_.threads(dispatcher.policy().workers));
    scheduler_.employ([&](std::size_t index) {
      bell_.join();
      if (dispatcher.policy().gathers_workers) gathering.arrive();
      try {
        work(dispatcher.worker(index));
      } catch (...) {
        dispatcher.abort(std::current_exception());
      }
      bell_.ring_all();
    });
    dispatcher.monitor().statistics().threads = threads_.size();
  }

  /// Each worker walks the merge and looks for work after the last thing that it did. So if all of them wait, nothing
  /// can move.
  void work(Worker& worker) {
    Dispatcher& dispatcher = *dispatcher_;
    const Bell::Look has_news = [this] { return dispatcher_->is_over() || has_work(); };
    const Bell::Look listen = [&] {
      dispatcher.catch_up(worker, false);
      return has_news();
    };
    while (!dispatcher.is_over()) {
      if (has_work()) run_bodies(worker);
      dispatcher.catch_up(worker, true);
      if (!has_news() && !bell_.wait(has_news, listen)) dispatcher.stall();
    }
  }

  void run_bodies(Worker& worker) {
    Dispatcher& dispatcher = *dispatcher_;
    ++busy_;
    if (take(worker)) count_this_thread();
    while (worker.cell != nullptr && !dispatcher.is_over()) {
      offer_work();
      Cell& cell = *worker.cell;
      cell.task->go_on(worker);
      if (cell.task->request() == Task::Request::end)
        scheduler_.ended({cell.kind(), cell.key.words, cell.forecast, true}, !cell.work.has_claimed);
      Cell* next = dispatcher.settle(worker);
      if (worker.cell == nullptr && (next == nullptr || !dispatcher.enter(worker, *next))) take(worker);
    }
    --busy_;
  }

  bool take(Worker& worker) {
    Dispatcher& dispatcher = *dispatcher_;
    if (dispatcher.is_over()) return false;
    if (is_cursor_owed() && dispatcher.enter(worker, dispatcher.cursor())) return true;
    if (!may_take_beside(busy_ - 1)) return false;
    // What the merge does not walk meanwhile is serial work at the end.
    Cell& cursor = dispatcher.cursor();
    if (!dispatcher.policy().is_repeatable() && cursor.is_free() && dispatcher.enter(worker, cursor)) return true;
    while (Cell* cell = ready_.take(worker, scheduler_, dispatcher.statistics(worker).coverage)) {
      if (cell->is_free() && dispatcher.enter(worker, *cell)) return true;
    }
    return false;
  }

  bool is_cursor_owed() const {
    return dispatcher_->is_pressing() && !dispatcher_->is_over() &&
           dispatcher_->cursor().state() == Cell::State::queued;
  }

  bool may_take_beside(std::size_t busy) const {
    constexpr std::size_t backlog_per_thread = 128;
    const std::size_t cores = dispatcher_->policy().cores;
    return !dispatcher_->is_full() && (busy < cores || ready_.size() > (busy + 1 - cores) * backlog_per_thread);
  }

  /// For an idle worker.
  bool has_work() const { return is_cursor_owed() || (may_take_beside(busy_) && ready_.size() > 0); }

  void count_this_thread() {
    const std::lock_guard lock(threads_mutex_);
    if (std::ranges::count(threads_, std::this_thread::get_id()) == 0) threads_.push_back(std::this_thread::get_id());
  }

  Scheduler& scheduler_;
  WorkerQueues& ready_;
  Bell& bell_;
  Dispatcher* dispatcher_ = nullptr;
  /// The workers that hold a body or are taking one.
  alignas(64) std::atomic<std::size_t> busy_ = 0;
  ShortMutex threads_mutex_;
  std::vector<std::thread::id> threads_;
};

}  // namespace

std::unique_ptr<Driver> make_thread_driver(Scheduler& scheduler, WorkerQueues& ready, Bell& bell) {
  return std::make_unique<Threads>(scheduler, ready, bell);
}

}  // namespace hopacsota::sched
