#include "sched/task.h"

#include "sched/dispatcher.h"
#include "sched/injection.h"

namespace hopacsota::sched {

Task::Task(Dispatcher& dispatcher, Cell& cell, bool is_simulated)
    : Body(cell, dispatcher.interner(), stack_),
      dispatcher_(dispatcher),
      fiber_(Fiber::start([](void* task) { static_cast<Task*>(task)->run(); }, this)),
      stack_(fiber_->low_mark()),
      is_simulated_(is_simulated),
      operation_(cell.work.is_past_prologue ? Operation::go_on : Operation::start) {
  spend(cell.work.cost.steps);
}

void Task::go_on(Worker& worker) {
  worker_ = &worker;
  use_arena(worker.arena);
  ++cell().work.progress;
  entered_ = dispatcher_.monitor().now();
  fiber_->enter();
  cell().work.cost = cost();
}

void Task::run() noexcept {
  try {
    request_ = is_condemned_ ? Request::abandon : run_part();
  } catch (const Abandoned&) {
    request_ = Request::abandon;
  } catch (...) {
    cell().work.exception = std::current_exception();
    request_ = Request::end;
  }
}

Task::Request Task::run_part() {
  if (cell().work.is_past_prologue || !cell().kind().announces(cell().key.words)) {
    run_rest();
  } else if (run_prologue()) {
    step(Operation::announce);
    append(EndOfPrologue{cost()});
    return Request::announce;
  }
  step(Operation::finish);
  return Request::end;
}

const Binding* Task::fork_erased(const KindBase& kind, Words key, Site site) {
  return &refer(kind, key, Need::fork, site).first.binding;
}

Body::Reply Task::await_erased(const KindBase& kind, Words key, Site site) {
  // The reference is listed before the body parks: if this wait closes a cycle, the merge finds it by following that.
  const auto [callee, is_listed] = refer(kind, key, Need::await, site);
  for (;;) {
    const Cell& source = callee.stand_in();
    if (source.has_answer.load(std::memory_order_acquire)) {
      if (is_listed) append(Acceptance{&callee.binding, source.work.answer});
      return {&callee.binding, source.work.answer, &source};
    }
    if (Injection* injection = dispatcher_.injection()) [[unlikely]] {
      const auto lock = dispatcher_.lock();
      if (const auto answer = injection->read_pending(source)) return {&callee.binding, *answer, nullptr};
    }
    step(Operation::wait, site);
    awaited_ = &callee;
    site_ = site;
    switch_out(Request::wait);
  }
}

std::pair<Cell&, bool> Task::refer(const KindBase& kind, Words key, Need need, Site site) {
  step(Operation::refer, site);
  ++cell().work.references;
  const Key exact(dispatcher_.salt(), kind, key);
  Cell* callee = dispatcher_.find(exact);
  const bool is_miss = callee == nullptr;
  if (is_miss) {
    step(Operation::insert, site);
    callee = &dispatcher_.claim(*worker_, exact, name_key(*worker_, kind, key), need, site);
  }
  const Injection* injection = dispatcher_.injection();
  const bool is_listed = injection == nullptr || injection->lists_hits() || callee->claimer == &cell();
  if (is_listed) append(Reference{callee, site, need, cost()});
  if (is_miss && need == Need::fork && dispatcher_.policy().forks_in_place) {
    awaited_ = callee;
    site_ = site;
    switch_out(Request::fork);
  }
  return {*callee, is_listed};
}

Key Task::name_key(Worker& worker, const KindBase& kind, Words key) {
  use_arena(worker.arena);
  worker.name.clear();
  kind.write_name_key(*this, key, worker.name);
  return {dispatcher_.salt(), kind, worker.name};
}

void Task::expect_same(Expectation expected, Expectation observed, Site site) {
  append(Comparison{expected, observed, site});
}

void Task::emit(std::uint32_t channel, std::string_view text) {
  step(Operation::emit);
  append(Effect{channel, text});
}

void Task::poll_erased(std::size_t bytes_held) {
  step(Operation::poll);
  if (dispatcher_.must_give_way(cell(), bytes_held)) switch_out(Request::yield);
}

std::size_t Task::number_erased(const Binding* binding, std::size_t met) {
  Injection* injection = dispatcher_.injection();
  if (injection == nullptr) return met;
  const auto lock = dispatcher_.lock();
  return injection->number(*binding, met);
}

void Task::append(const Entry::What& what) {
  auto* entry = lasting().make<Entry>(what);
  Entry* last = std::exchange(cell().work.last_entry, entry);
  (last != nullptr ? last->next : cell().first_entry).store(entry, std::memory_order_release);
}

Cost Task::cost() const { return {steps(), cell().work.cost.nanoseconds + dispatcher_.monitor().now() - entered_}; }

void Task::step(Operation operation, Site site) {
  if (is_simulated_) [[unlikely]] {
    operation_ = operation;
    site_ = site;
    switch_out(Request::step);
  } else {
    ++cell().work.progress;
  }
}

void Task::switch_out(Request request) {
  request_ = request;
  if (request != Request::step) operation_ = Operation::go_on;
  fiber_->suspend();
  if (is_condemned_) throw Abandoned{};
}

}  // namespace hopacsota::sched
