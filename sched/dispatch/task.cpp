#include "sched/dispatch/task.h"

#include "sched/dispatch/dispatcher.h"

namespace hopacsota::sched {

Task::Task(Dispatcher& dispatcher, Cell& cell, bool is_simulated)
    : Body(cell, dispatcher.interner(), stack_, dispatcher.run_number()),
      dispatcher_(dispatcher),
      fiber_(Fiber::start([](void* task) { static_cast<Task*>(task)->run(); }, this, cell.kind().stack_bytes())),
      stack_(fiber_->low_mark()),
      is_simulated_(is_simulated),
      operation_(cell.has_answer ? Operation::go_on : Operation::start) {
  spend(cell.work.cost.steps);
  weigh(cell.work.bytes);
}

void Task::go_on(Worker& worker) {
  HOPACSOTA_CHECK(is_condemned_ || !cell().binding.mutex.is_held_here(), "a body runs without its lock");
  HOPACSOTA_CHECK(is_condemned_ || worker.cell == &cell(), "a body uses the arena of the worker that holds it");
  worker_ = &worker;
  use_arena(worker.store.arena());
  ++cell().work.progress;
  entered_ = dispatcher_.monitor().now();
  fiber_->enter();
  cell().work.cost = cost();
  cell().work.bytes = bytes();
}

void Task::run() noexcept {
  try {
    request_ = is_condemned_ ? Request::abandon : run_part();
  } catch (const Abandoned&) {
    request_ = Request::abandon;
  } catch (...) {
    cell().work.exception = std::current_exception();
    request_ = is_condemned_ ? Request::abandon : Request::end;
  }
}

Task::Request Task::run_part() {
  if (cell().has_answer || !cell().kind().announces(cell().key.words)) {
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
  return &refer(kind, key, Need::fork, site).binding;
}

Body::Reply Task::await_erased(const KindBase& kind, Words key, Site site) {
  // The reference is listed before the body parks: if this wait closes a cycle, the merge finds it by following that.
  Cell& callee = refer(kind, key, Need::await, site);
  for (;;) {
    if (cell().is_told_of_cycle()) {
      append(Recovery{dispatcher_.run_number()});
      return {&callee.binding, 0, nullptr, true};
    }
    const bool is_settled = callee.binding.is_closed();
    if (const std::optional<Reply> reply = reply_from(callee.stand_in())) {
      if (!is_settled) append(Acceptance{&callee.binding, reply->answer});
      return *reply;
    }
    if (const std::optional<Answer> guess = callee.forecast.guess;
        guess && dispatcher_.start_beside(*worker_, callee)) {
      append(Acceptance{&callee.binding, *guess, true});
      return {&callee.binding, *guess, nullptr};
    }
    step(Operation::wait, site);
    awaited_ = &callee;
    site_ = site;
    switch_out(Request::wait);
  }
}

std::optional<Body::Reply> Task::reply_from(const Cell& source) {
  if (!source.has_answer.load(std::memory_order_acquire)) return std::nullopt;
  return Reply{&source.binding, source.work.answer, &source};
}

Cell& Task::refer(const KindBase& kind, Words key, Need need, Site site) {
  step(Operation::refer, site);
  ++cell().work.references;
  const Key exact(dispatcher_.salt(), kind, key);
  Cell* callee = dispatcher_.find(exact);
  const bool is_miss = callee == nullptr;
  if (is_miss) {
    step(Operation::insert, site);
    const Forecast forecast = kind.forecast(*this, key);
    callee = &dispatcher_.claim(*worker_, {exact, name_key(*worker_, kind, key), forecast, need, site});
    cell().work.has_claimed = true;
  }
  // The walk has been through a closed body, and could only send an event.
  if (!callee->binding.is_closed() || dispatcher_.monitor().is_on())
    append(Reference{callee, site, need, cost(), bytes()});
  if (is_miss && need == Need::fork && dispatcher_.policy().forks_in_place) {
    awaited_ = callee;
    site_ = site;
    switch_out(Request::fork);
  }
  return *callee;
}

Key Task::name_key(Worker& worker, const KindBase& kind, Words key) {
  use_arena(worker.store.arena());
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
  if (dispatcher_.must_give_way(*worker_, bytes_held)) switch_out(Request::yield);
}

void Task::append(const Entry::What& what) {
  auto* entry = lasting().make<Entry>(what);
  Entry* last = std::exchange(cell().work.last_entry, entry);
  (last != nullptr ? last->next : cell().first_entry).store(entry, std::memory_order_release);
}

Cost Task::cost() const { return {steps(), cell().work.cost.nanoseconds + dispatcher_.monitor().now() - entered_}; }

void Task::step(Operation operation, Site site) {
  // The body may have caught what was to unwind it.
  if (is_condemned_) throw Abandoned{};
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
