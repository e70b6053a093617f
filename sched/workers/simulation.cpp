// Simulated workers: all are on this thread, and the policy says which of them takes the next step.

#include "sched/dispatch/dispatcher.h"
#include "sched/support/hash.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched {
namespace {

class Simulation final : private Choices {
 public:
  Simulation(Dispatcher& dispatcher, Scheduler& scheduler, const ReadySet& queue)
      : dispatcher_(dispatcher), scheduler_(scheduler), queue_(queue), workers_(dispatcher.policy().workers) {}

  void run() {
    while (!dispatcher_.is_over()) {
      survey();
      if (size() == 0) return dispatcher_.stall();
      const std::size_t choice = choose();
      if (choice >= held) start(queue_[choice - held]);
      step(choice < held ? *busy_[choice] : *last_);
    }
  }

 private:
  Candidate at(std::size_t index) const override {
    const Cell& cell = index < held ? *busy_[index]->cell : queue_[index - held];
    return {index < held ? busy_[index]->index : first_idle(), cell.identity, cell.work.progress};
  }

  std::optional<std::size_t> canonical() const override {
    const Cell& cursor = dispatcher_.cursor();
    if (cursor.state() == Cell::State::running) return std::ranges::find(busy_, &cursor, &Worker::cell) - busy_.begin();
    if (cursor.state() == Cell::State::queued && ready > 0) return held + queue_.index_of(cursor);
    return std::nullopt;
  }

  void survey() {
    held = busy_.size();
    idle_workers = workers_ - held;
    ready = idle_workers > 0 ? queue_.size() : 0;
    previous.reset();
    if (last_ != nullptr && last_->cell != nullptr) previous = std::ranges::find(busy_, last_) - busy_.begin();
  }

  std::size_t choose() {
    if (size() == 1) return 0;
    const std::optional<std::size_t> forced = dispatcher_.is_pressing() ? canonical() : std::nullopt;
    const std::size_t choice = forced ? *forced : scheduler_.choose(*this);
    Statistics& statistics = dispatcher_.monitor().statistics();
    // A body that is about to wait has nothing left that could be put in another order.
    const auto goes_to_wait = [](const Worker* worker) { return worker->cell->task->operation() == Operation::wait; };
    if (!forced && size() - std::ranges::count_if(busy_, goes_to_wait) > 1) ++statistics.coverage.choices;
    if (previous && choice != previous) ++statistics.coverage.preemptions;
    statistics.schedule = mix(statistics.schedule, at(choice).identity);
    return choice;
  }

  std::size_t first_idle() const {
    std::size_t index = 0;
    while (index < busy_.size() && busy_[index]->index == index) ++index;
    return index;
  }

  void start(Cell& cell) {
    const std::size_t index = first_idle();
    last_ = &dispatcher_.worker(index);
    dispatcher_.enter(*last_, cell);
    busy_.insert(busy_.begin() + static_cast<std::ptrdiff_t>(index), last_);
  }

  void step(Worker& worker) {
    last_ = &worker;
    Cell& cell = *worker.cell;
    dispatcher_.monitor().send(cell, {.type = Event::Type::stepped,
                                      .operation = cell.task->operation(),
                                      .worker = worker.index,
                                      .site = cell.task->site(),
                                      .progress = cell.work.progress});
    cell.task->go_on(worker);
    if (Cell* next = dispatcher_.settle(worker)) dispatcher_.enter(worker, *next);
    if (worker.cell == nullptr) std::erase(busy_, &worker);
  }

  Dispatcher& dispatcher_;
  Scheduler& scheduler_;
  const ReadySet& queue_;
  std::size_t workers_;
  /// The workers that hold a body, by index.
  std::vector<Worker*> busy_;
  Worker* last_ = nullptr;
};

class Simulator final : public Driver {
 public:
  Simulator(Scheduler& scheduler, const ReadySet& ready) : scheduler_(scheduler), ready_(ready) {}

 private:
  void drive(Dispatcher& dispatcher, std::string_view phase) override {
    scheduler_.begin(phase);
    Simulation(dispatcher, scheduler_, ready_).run();
  }

  Scheduler& scheduler_;
  const ReadySet& ready_;
};

}  // namespace

std::unique_ptr<Driver> make_simulation_driver(Scheduler& scheduler, const ReadySet& ready) {
  return std::make_unique<Simulator>(scheduler, ready);
}

}  // namespace hopacsota::sched
