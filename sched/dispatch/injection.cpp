#include "sched/dispatch/injection.h"

#include "sched/cells/numberer.h"

namespace hopacsota::sched {
namespace {

class InjectedTask final : public Task, public Numberer {
 public:
  InjectedTask(Dispatcher& dispatcher, Cell& cell, bool is_simulated, Injection& injection)
      : Task(dispatcher, cell, is_simulated), dispatcher_(dispatcher), injection_(injection) {}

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
    const auto lock = dispatcher_.lock();
    return injection_.number(label, met);
  }

  std::optional<Reply> reply_from(const Cell& source) override {
    hides_acceptance_ |= !injection_.publishes_last();
    if (const std::optional<Reply> reply = Task::reply_from(source)) return reply;
    const auto lock = dispatcher_.lock();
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

  Dispatcher& dispatcher_;
  Injection& injection_;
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

  std::pair<Cell&, bool> insert(Arena& arena, const Key& key, const Key& name) override {
    Binding& binding = store().binding_for(name, arena);
    const bool is_claimed = find(key) != nullptr;
    if (is_claimed && !injection_.claims_atomically())
      return {store().make_cell(key, *arena.make<Binding>(binding.key), arena), true};
    if (!is_claimed && !injection_.tells_namesakes_apart() && binding.cells != nullptr) return {*binding.cells, false};
    return Dispatcher::insert(arena, key, name);
  }

  Cell* settle(Worker& worker) override {
    static_cast<InjectedTask*>(worker.cell->task)->store_late_answer();
    if (worker.cell->task->request() == Task::Request::end) injection_.body_ended(*worker.cell);
    return Dispatcher::settle(worker);
  }

  Task* make_task(Cell& cell) override { return new InjectedTask(*this, cell, is_simulated(), injection_); }

  bool has_answer_now(const Cell& cell) const override {
    return injection_.looks_before_parking() && Dispatcher::has_answer_now(cell);
  }

  std::size_t depth_of(const Cell& cell, std::size_t open) override { return injection_.depth(cell, open); }

  Injection& injection_;
};

}  // namespace

std::unique_ptr<Dispatcher> make_injected_dispatcher(Monitor& monitor, const Policy& policy, Driver& driver,
                                                     ReadyQueue& ready, Injection& injection) {
  return std::make_unique<InjectedDispatcher>(monitor, policy, driver, ready, injection);
}

}  // namespace hopacsota::sched
