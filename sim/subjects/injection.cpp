#include "sim/subjects/injection.h"

#include "sched/cells/numberer.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched {
namespace {

class InjectedTask final : public Task, public Numberer {
 public:
  InjectedTask(Dispatcher& dispatcher, Cell& cell, bool is_simulated, Injection& injection, ShortMutex& mutex)
      : Task(dispatcher, cell, is_simulated), injection_(injection), mutex_(mutex) {}

  void store_late_answer() {
    if (!late_answer_) return;
    cell().work.answer = *late_answer_;
    cell().has_answer = false;
  }

 private:
  void go_on(Worker& worker) override {
    Task::go_on(worker);
    if (injection_.publishes_last() || request() != Request::end || cell().has_answer || !cell().work.result) return;
    late_answer_ = std::exchange(cell().work.answer, 0);
    cell().has_answer = true;
  }

  std::size_t number(const Binding& label, std::size_t met) override {
    const std::lock_guard lock(mutex_);
    return injection_.number(label, met);
  }

  std::optional<Reply> reply_from(const Cell& source) override {
    hides_acceptance_ |= !injection_.publishes_last();
    if (const std::optional<Reply> reply = Task::reply_from(source)) return reply;
    const std::lock_guard lock(mutex_);
    const std::optional<Answer> answer = injection_.read_pending(source);
    if (!answer) return std::nullopt;
    hides_acceptance_ = true;
    return Reply{&source.binding, *answer, nullptr};
  }

  /// The merge would see through an acceptance that follows a fault, and restart the build.
  void append(const Entry::What& what) override {
    if (const auto* reference = std::get_if<Reference>(&what)) {
      hides_acceptance_ = !injection_.lists_hits() && reference->cell->claimer != &cell();
      if (hides_acceptance_) return;
    }
    if (hides_acceptance_ && std::holds_alternative<Acceptance>(what)) return;
    if (injection_.links_last()) return Task::append(what);
    Task::append(Comparison{});
    cell().work.last_entry->what = what;
  }

  Injection& injection_;
  ShortMutex& mutex_;
  bool hides_acceptance_ = false;
  std::optional<Answer> late_answer_;
};

class InjectedDispatcher final : public Dispatcher {
 public:
  InjectedDispatcher(Monitor& monitor, const Policy& policy, Driver& driver, ReadyQueue& ready, Injection& injection)
      : Dispatcher(monitor, policy, driver, ready), injection_(injection) {
    injection_.build_began();
  }

 private:
  Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) override {
    injection_.run_began();
    Merged<void> merged = Dispatcher::evaluate(phase, kind, key);
    injection_.run_ended(merged);
    return merged;
  }

  Cell* find_again(Worker& worker, const Key& key, Binding*& binding) override {
    Cell* claimed = Dispatcher::find_again(worker, key, binding);
    if (claimed == nullptr) return injection_.tells_namesakes_apart() ? nullptr : binding->cells;
    if (injection_.claims_atomically()) return claimed;
    binding = worker.store.arena().make<Binding>(binding->key);
    return nullptr;
  }

  Cell* settle(Worker& worker) override {
    static_cast<InjectedTask*>(worker.cell->task)->store_late_answer();
    if (worker.cell->task->request() == Task::Request::end) {
      const std::lock_guard lock(mutex_);
      injection_.body_ended(*worker.cell);
    }
    return Dispatcher::settle(worker);
  }

  Task* make_task(Cell& cell) override { return new InjectedTask(*this, cell, is_simulated(), injection_, mutex_); }

  bool has_answer_now(const Cell& cell) const override {
    return injection_.looks_before_parking() && Dispatcher::has_answer_now(cell);
  }

  std::size_t depth_of(const Cell& cell, std::size_t open) override {
    const std::lock_guard lock(mutex_);
    return injection_.depth(cell, open);
  }

  Injection& injection_;
  ShortMutex mutex_;
};

class DeafBell final : public Bell {
  bool is_wary() const override { return false; }
};

class InjectedParts final : public Parts {
 public:
  explicit InjectedParts(Injection& injection) : injection_(injection) {}

 private:
  std::unique_ptr<Bell> make_bell() const override {
    return injection_.hears_last_ring() ? Parts::make_bell() : std::make_unique<DeafBell>();
  }

  std::unique_ptr<Dispatcher> make_dispatcher(Monitor& monitor, const Policy& policy, Driver& driver,
                                              ReadyQueue& ready) const override {
    return std::make_unique<InjectedDispatcher>(monitor, policy, driver, ready, injection_);
  }

  Injection& injection_;
};

}  // namespace

Execution execute_injected(const Workload& workload, const Policy& policy, EventConsumer* events,
                           Injection* injection) {
  if (injection == nullptr) return execute(workload, policy, events);
  return execute_with(InjectedParts(*injection), workload, policy, events);
}

}  // namespace hopacsota::sched
