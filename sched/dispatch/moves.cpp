// The life of a cell, from a worker's entering it to its end.

#include "sched/dispatch/dispatcher.h"
#include "sched/support/hash.h"

namespace hopacsota::sched {

using State = Cell::State;

bool Dispatcher::enter(Worker& worker, Cell& cell) {
  HOPACSOTA_CHECK(worker.cell == nullptr, "a worker holds one body at a time");
  bool is_superseded = false;
  {
    const std::lock_guard lock(cell.binding.mutex);
    if (!cell.is_free()) return false;
    if (cell.state() == State::queued) ready_.erase(cell);
    const Cell* bound = cell.binding.bound.load(std::memory_order_acquire);
    if (bound == nullptr) worker.tally.started_ahead(cell);
    is_superseded = bound != nullptr && bound != &cell;
    cell.move_to(State::running);
  }
  worker.cell = &cell;
  std::uint64_t& schedule = statistics(worker).schedule;
  schedule = mix(schedule, cell.identity);
  monitor().send(cell, {.type = Event::Type::entered, .worker = worker.index, .progress = cell.work.progress});
  if (cell.task == nullptr) cell.task = make_task(cell);
  if (is_superseded) cell.task->condemn();
  return true;
}

Cell* Dispatcher::settle(Worker& worker) {
  constexpr std::uint32_t requests_between_walks = 16;
  Cell* next = nullptr;
  switch (worker.cell->task->request()) {
    case Task::Request::step: break;
    case Task::Request::wait: next = wait(worker); break;
    case Task::Request::fork: next = fork_in_place(worker); break;
    case Task::Request::yield:
      ++statistics(worker).coverage.preemptions;
      requeue(worker, Leave::yielded);
      break;
    default: next = finish(worker);
  }
  if (!is_shared_ || ++worker.unmerged % requests_between_walks == 0 || is_pressing()) catch_up(worker, false);
  if (next == nullptr || is_over()) return nullptr;
  if (!must_yield_to_cursor(*next)) return next;
  const std::lock_guard lock(next->binding.mutex);
  if (next->state() == State::idle) make_ready(*next);
  if (next->state() == State::queued) ready_.insert(*next, worker, next->task != nullptr);
  return nullptr;
}

Cell* Dispatcher::fork_in_place(Worker& worker) {
  Cell& callee = worker.cell->task->awaited();
  {
    const std::lock_guard lock(callee.binding.mutex);
    // Another worker may have come to it since the claim.
    if (callee.state() != State::idle || callee.is_superseded()) return nullptr;
    callee.displaced = worker.cell;
  }
  requeue(worker, Leave::called, &callee);
  return &callee;
}

Cell* Dispatcher::wait(Worker& worker) {
  Cell& cell = *worker.cell;
  // The merge may be about to bind the name key, and then another cell is the one to wait for.
  if (!is_shared_) catch_up(worker, true);
  if (cell.is_superseded()) {
    cell.task->condemn();
    return nullptr;
  }
  {
    const std::lock_guard lock(cell.binding.mutex);
    weigh(worker);
  }
  Binding& awaited = cell.task->awaited().binding;
  const std::lock_guard lock(awaited.mutex);
  Cell& callee = cell.task->awaited().stand_in();
  if (cell.is_told_of_cycle() || has_answer_now(callee)) return nullptr;

  const bool is_free = callee.is_free();
  const bool calls = is_free && callee.task == nullptr;
  if (!calls) ++statistics(worker).coverage.parks;
  cell.next_waiter = std::exchange(awaited.waiters, &cell);
  leave(worker, calls ? Leave::called : Leave::parked, &callee);
  cell.move_to(calls ? State::calling : State::parked);
  return is_free ? &callee : nullptr;
}

Cell* Dispatcher::finish(Worker& worker) {
  Cell& cell = *worker.cell;
  // Its stack goes back once the lock is let go.
  const std::unique_ptr<Task> task(std::exchange(cell.task, nullptr));
  const Task::Request request = task->request();
  const bool has_failed = cell.work.failure != nullptr || cell.work.exception != nullptr;
  const std::lock_guard lock(cell.binding.mutex);
  weigh(worker);
  if (request == Task::Request::abandon) {
    leave(worker, Leave::abandoned);
    cell.move_to(State::abandoned);
    return nullptr;
  }
  const bool announces = request == Task::Request::announce;
  leave(worker, announces ? Leave::announced : has_failed ? Leave::failed : Leave::filled);

  Cell* next = nullptr;
  if (!has_failed && !cell.has_answer.load(std::memory_order_relaxed)) {
    cell.has_answer.store(true, std::memory_order_release);
    next = wake(worker, cell.binding, true, [&](Cell& waiter) { return &waiter.task->awaited().stand_in() == &cell; });
  }
  if (!announces) {
    cell.move_to(State::ended);
    return next != nullptr || cell.displaced == nullptr || cell.displaced->state() != State::queued ? next
                                                                                                    : cell.displaced;
  }
  if (cell.is_superseded()) {
    cell.move_to(State::abandoned);
  } else if (next == nullptr || policy_.forks_in_place) {
    // The rest runs at once, and then the caller.
    if (next != nullptr) ready_.insert(*next, worker, true);
    cell.displaced = std::exchange(next, &cell);
    make_ready(cell);
  } else {
    queue(worker, cell);
  }
  return next;
}

void Dispatcher::weigh(Worker& worker) {
  Cell& cell = *worker.cell;
  if (cell.ahead.is_counted || cell.ahead.bytes > 0) worker.tally.holds(cell, cell.work.bytes);
}

void Dispatcher::leave(Worker& worker, Leave why, const Cell* other) {
  const Cell& cell = *std::exchange(worker.cell, nullptr);
  monitor().send(cell, {.type = Event::Type::left,
                        .leave = why,
                        .worker = worker.index,
                        .other = other != nullptr ? other->id : BodyId::none,
                        .site = other != nullptr ? cell.task->site() : nullptr,
                        .progress = cell.work.progress});
}

void Dispatcher::requeue(Worker& worker, Leave why, const Cell* other) {
  Cell& cell = *worker.cell;
  const std::lock_guard lock(cell.binding.mutex);
  weigh(worker);
  leave(worker, why, other);
  queue(worker, cell);
}

void Dispatcher::make_ready(Cell& cell) {
  // First, since whoever takes the cell sends the next event.
  monitor().send(cell, {.type = Event::Type::queued});
  cell.move_to(State::queued);
}

void Dispatcher::queue(Worker& worker, Cell& cell) {
  const bool has_stack = cell.task != nullptr;
  make_ready(cell);
  ready_.insert(cell, worker, has_stack);
}

void Dispatcher::queue_if_idle(Worker& worker, Cell& cell) {
  if (cell.state() != State::idle) return;
  const std::lock_guard lock(cell.binding.mutex);
  if (cell.state() == State::idle) queue(worker, cell);
}

template <class Wakes>
Cell* Dispatcher::wake(Worker& worker, Binding& binding, bool keeps_caller, Wakes wakes) {
  HOPACSOTA_CHECK(binding.mutex.is_held_here(), "waiters are under the lock of what they wait for");
  Cell* caller = nullptr;
  for (Cell** link = &binding.waiters; *link != nullptr;) {
    Cell& waiter = **link;
    if (!wakes(waiter)) {
      link = &waiter.next_waiter;
      continue;
    }
    *link = waiter.next_waiter;
    if (keeps_caller && waiter.state() == State::calling) {
      if (caller != nullptr) ready_.insert(*caller, worker, true);
      make_ready(*(caller = &waiter));
    } else {
      queue(worker, waiter);
    }
  }
  return caller;
}

void Dispatcher::bound(Cell& cell) {
  const std::lock_guard lock(cell.binding.mutex);
  for (Cell* namesake = cell.binding.cells; namesake != nullptr; namesake = namesake->next_namesake) {
    lead_.reached(*namesake);
    // One that has a stack is unwound when a worker next enters it.
    if (namesake == &cell || !namesake->is_free() || namesake->task != nullptr) continue;
    if (namesake->state() == State::queued) {
      ready_.erase(*namesake);
      monitor().send(*namesake, {.type = Event::Type::dropped});
    }
    namesake->move_to(State::abandoned);
  }
  // Whoever waits for a namesake, be it running, failed or endless, now wants this cell's answer.
  wake(*walker_, cell.binding, false, [&](Cell& waiter) { return &waiter.task->awaited() != &cell; });
}

void Dispatcher::told_of_cycle(Cell& cell, Binding& awaited) {
  const std::lock_guard lock(awaited.mutex);
  wake(*walker_, awaited, false, [&](Cell& waiter) { return &waiter == &cell; });
}

}  // namespace hopacsota::sched
