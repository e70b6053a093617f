#include "sched/dispatch/dispatcher.h"

#include "sched/dispatch/wait_graph.h"
#include "sched/interrupt.h"
#include "sched/support/hash.h"

namespace hopacsota::sched {
namespace {

using State = Cell::State;

/// On one thread, work ahead of the cursor only delays it. On many, that work is the point.
Lead lead_for(const Policy& policy) {
  return policy.is_repeatable() ? Lead(32) : Lead(512 * policy.workers, 4 * policy.workers);
}

}  // namespace

Dispatcher::Dispatcher(Monitor& monitor, const Policy& policy, Driver& driver, ReadyQueue& ready)
    : Engine(monitor, policy.salt), policy_(policy), driver_(driver), ready_(ready), interner_(policy.salt) {}

Merged<void> Dispatcher::evaluate(std::string_view phase, const KindBase& kind, Words key) {
  {
    const auto held = lock();
    lead_ = lead_for(policy_);
    merge_.emplace(static_cast<Merge::Listener&>(*this), monitor(), meter(), nesting_limit(), run_number());
    merge_->begin(claim_root(phase, kind, key));
    advance();
  }
  try {
    driver_.drive(*this, phase);
  } catch (...) {
    abort(std::current_exception());
  }
  const auto held = lock();
  clear_away();
  return merge_->finish();
}

Cell& Dispatcher::claim_root(std::string_view phase, const KindBase& kind, Words key) {
  Worker& first = worker(0);
  const Key exact(salt(), kind, first.arena.copy(key));
  // A root has no caller to write its name key, so it gets a stand-in.
  Binding nobody{exact};
  Cell outside(exact, nobody, BodyId::none);
  const auto [root, is_new] = insert(first.arena, exact, Task(*this, outside, false).name_key(first, kind, key));
  if (is_new) {
    root.identity = root_identity(phase);
    exact_.add(root);
    monitor().claimed(root);
  }
  return root;
}

Cell& Dispatcher::claim(Worker& worker, Key key, const Key& name, Need need, Site site) {
  key.words = worker.arena.copy(key.words);
  const auto held = lock();
  const auto [cell, is_new] = insert(worker.arena, key, name);
  if (!is_new) return cell;
  cell.identity = callee_identity(*worker.cell);
  cell.claimer = worker.cell;
  cell.claimed_at = site;
  exact_.add(cell);
  monitor().claimed(cell);
  if (need == Need::fork && !cell.is_superseded() && !policy_.forks_in_place) {
    queue(cell);
    if (has_work_to_spare()) driver_.offer_work();
  }
  return cell;
}

std::pair<Cell&, bool> Dispatcher::insert(Arena& arena, const Key& key, const Key& name) {
  // Another body may have claimed the key between this one's miss and its taking the lock.
  if (Cell* cell = find(key)) return {*cell, false};
  return {store_.make_cell(key, store_.binding_for(name, arena), arena), true};
}

bool Dispatcher::must_give_way(Cell& cell, std::size_t bytes_held) {
  const auto held = lock();
  advance();
  if (is_over() || cell.is_superseded()) return true;
  if (&cell == &cursor()) {
    lead_.polled_at_cursor(cell);
  } else {
    lead_.polled_ahead(cell, bytes_held);
  }
  if (has_work_to_spare()) driver_.offer_work();
  return must_yield_to_cursor(cell);
}

bool Dispatcher::has_work_to_spare() const {
  constexpr std::size_t backlog_per_thread = 128;
  const std::size_t past_cores = running_ < policy_.cores ? 0 : running_ + 1 - policy_.cores;
  return ready_.size() > past_cores * backlog_per_thread && !lead_.is_full();
}

bool Dispatcher::must_yield_to_cursor(const Cell& cell) const {
  return &cell != &cursor() && lead_.is_pressing() && (lead_.is_full() || cursor().state() == State::queued);
}

Worker& Dispatcher::worker(std::size_t index) {
  while (workers_.size() <= index) {
    workers_.push_back(std::make_unique<Worker>());
    workers_.back()->index = workers_.size() - 1;
  }
  return *workers_[index];
}

void Dispatcher::enter(Worker& worker, Cell& cell) {
  check_lock();
  HOPACSOTA_CHECK(worker.cell == nullptr, "a worker holds one body at a time");
  if (cell.task == nullptr) cell.task = make_task(cell);
  if (cell.state() == State::queued) ready_.erase(cell);
  if (cell.is_superseded()) {
    cell.task->condemn();
  } else if (cell.binding.bound.load(std::memory_order_relaxed) == nullptr) {
    lead_.started_ahead(cell);
  }
  cell.move_to(State::running);
  worker.cell = &cell;
  ++running_;
  std::uint64_t& schedule = monitor().statistics().schedule;
  schedule = mix(schedule, cell.identity);
  monitor().send(cell, {.type = Event::Type::entered, .worker = worker.index, .progress = cell.work.progress});
}

Cell* Dispatcher::settle(Worker& worker) {
  check_lock();
  Cell& cell = *worker.cell;
  Cell* next = nullptr;
  switch (cell.task->request()) {
    case Task::Request::step: break;
    case Task::Request::wait: next = wait(worker); break;
    case Task::Request::fork: next = fork_in_place(worker); break;
    case Task::Request::yield:
      ++monitor().statistics().coverage.preemptions;
      leave(worker, State::queued, Leave::yielded);
      break;
    case Task::Request::announce:
      leave(worker, cell.is_superseded() ? State::abandoned : State::queued, Leave::announced);
      next = publish_answer(cell);
      if (next == nullptr || (policy_.forks_in_place && cell.state() == State::queued)) {
        cell.displaced = std::exchange(next, &cell);
      }
      break;
    case Task::Request::end: {
      const bool is_filled = cell.work.failure == nullptr && cell.work.exception == nullptr;
      leave(worker, State::ended, is_filled ? Leave::filled : Leave::failed);
      if (is_filled && !cell.has_answer.load(std::memory_order_relaxed)) next = publish_answer(cell);
      if (next == nullptr && cell.displaced != nullptr && cell.displaced->state() == State::queued)
        next = cell.displaced;
      break;
    }
    case Task::Request::abandon: leave(worker, State::abandoned, Leave::abandoned); break;
  }
  advance();
  if (next == nullptr || is_over() || next->state() == State::abandoned) return nullptr;
  if (!must_yield_to_cursor(*next)) return next;
  if (next->state() == State::idle) queue(*next);
  return nullptr;
}

Cell* Dispatcher::fork_in_place(Worker& worker) {
  Cell& cell = *worker.cell;
  Cell& callee = cell.task->awaited();
  // Another worker may have come to it since the claim.
  if (callee.state() != State::idle || callee.is_superseded()) return nullptr;
  callee.displaced = &cell;
  leave(worker, State::queued, Leave::called, &callee);
  return &callee;
}

Cell* Dispatcher::wait(Worker& worker) {
  Cell& cell = *worker.cell;
  // The merge may be about to bind the name key, and then another cell is the one to wait for.
  merge_->advance();
  Cell& callee = cell.task->awaited().stand_in();
  if (cell.is_superseded()) cell.task->condemn();
  if (cell.is_superseded() || cell.is_told_of_cycle() || has_answer_now(callee)) return nullptr;

  const bool is_free = callee.state() == State::idle || callee.state() == State::queued;
  const bool calls = is_free && callee.task == nullptr;
  if (!calls) ++monitor().statistics().coverage.parks;
  cell.next_waiter = std::exchange(callee.binding.waiters, &cell);
  leave(worker, calls ? State::calling : State::parked, calls ? Leave::called : Leave::parked, &callee);
  return is_free ? &callee : nullptr;
}

void Dispatcher::leave(Worker& worker, State state, Leave why, const Cell* other) {
  Cell& cell = *std::exchange(worker.cell, nullptr);
  --running_;
  monitor().send(cell, {.type = Event::Type::left,
                        .leave = why,
                        .worker = worker.index,
                        .other = other != nullptr ? other->id : BodyId::none,
                        .site = other != nullptr ? cell.task->site() : nullptr,
                        .progress = cell.work.progress});
  if (cell.ahead.is_counted) lead_.holds(cell, cell.work.bytes);
  if (cell.task->has_returned()) delete std::exchange(cell.task, nullptr);
  if (state == State::queued) return queue(cell);
  cell.move_to(state);
}

Cell* Dispatcher::publish_answer(Cell& cell) {
  cell.has_answer.store(true, std::memory_order_release);
  return wake(cell.binding, [&](Cell& waiter) { return &waiter.task->awaited().stand_in() == &cell; });
}

template <class Wakes>
Cell* Dispatcher::wake(Binding& binding, Wakes wakes) {
  Cell* caller = nullptr;
  for (Cell** link = &binding.waiters; *link != nullptr;) {
    Cell& waiter = **link;
    if (wakes(waiter)) {
      *link = waiter.next_waiter;
      if (waiter.state() == State::calling) caller = &waiter;
      queue(waiter);
    } else {
      link = &waiter.next_waiter;
    }
  }
  return caller;
}

void Dispatcher::bound(Cell& cell) {
  for (Cell* namesake = cell.binding.cells; namesake != nullptr; namesake = namesake->next_namesake) {
    lead_.reached(*namesake);
    // One that has a stack is unwound when a worker next enters it.
    if (namesake == &cell || namesake->task != nullptr || namesake->state() == State::ended) continue;
    if (namesake->state() == State::queued) {
      ready_.erase(*namesake);
      monitor().send(*namesake, {.type = Event::Type::dropped});
    }
    namesake->move_to(State::abandoned);
  }
  // Whoever waits for a namesake, be it running, failed or endless, now wants this cell's answer.
  wake(cell.binding, [&](Cell& waiter) { return &waiter.task->awaited() != &cell; });
}

void Dispatcher::told_of_cycle(Cell& cell) {
  if (cell.is_waiting()) wake(cell.task->awaited().binding, [&](Cell& waiter) { return &waiter == &cell; });
}

void Dispatcher::advance() {
  check_lock();
  if (is_interrupted()) abort(std::make_exception_ptr(Interrupted{}));
  merge_->advance();
  if (!is_over() && cursor().state() == State::idle) queue(cursor());
}

void Dispatcher::queue(Cell& cell) {
  check_lock();
  cell.move_to(State::queued);
  ready_.insert(cell);
  monitor().send(cell, {.type = Event::Type::queued});
}

void Dispatcher::stall() { abort(std::make_exception_ptr(InternalError(describe_stall(cursor(), store_.cells())))); }

void Dispatcher::clear_away() {
  for (const std::unique_ptr<Worker>& worker : workers_) {
    if (worker->cell != nullptr) leave(*worker, State::abandoned, Leave::abandoned);
  }
  HOPACSOTA_CHECK(running_ == 0, "nothing runs once a run is over");
  ready_.clear();
  for (Cell* cell : store_.cells()) {
    cell->ahead = {};
    // A failed cell may have waiters, and so may one that never started.
    cell->binding.waiters = nullptr;
    if (cell->state() == State::ended || cell->state() == State::idle) continue;
    if (const std::unique_ptr<Task> task{std::exchange(cell->task, nullptr)}) {
      task->condemn();
      task->go_on(worker(0));
    }
    // A later run may need it after all.
    cell->work = {};
    cell->first_entry = nullptr;
    cell->has_answer = false;
    cell->closes_cycle = nullptr;
    cell->move_to(State::idle);
  }
}

}  // namespace hopacsota::sched
