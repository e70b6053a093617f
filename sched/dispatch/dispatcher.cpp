#include "sched/dispatch/dispatcher.h"

#include <algorithm>
#include <bit>

#include "sched/interrupt.h"
#include "sched/support/hash.h"

namespace hopacsota::sched {
namespace {

/// On one thread, work ahead of the cursor only delays it. On many, that work is the point.
Lead lead_for(const Policy& policy) {
  return policy.is_repeatable() ? Lead(32)
                                : Lead(512 * policy.workers, 4 * static_cast<std::ptrdiff_t>(policy.workers));
}

std::size_t shards_for(const Policy& policy) {
  return policy.is_repeatable() ? 1 : std::min<std::size_t>(std::bit_ceil(4 * policy.workers), 256);
}

void add_counts(Statistics& all, const Statistics& worker) {
  all.coverage.choices += worker.coverage.choices;
  all.coverage.parks += worker.coverage.parks;
  all.coverage.preemptions += worker.coverage.preemptions;
  all.schedule = mix(all.schedule, worker.schedule);
}

}  // namespace

Dispatcher::Dispatcher(Monitor& monitor, const Policy& policy, Driver& driver, ReadyQueue& ready)
    : Engine(monitor, policy.salt),
      policy_(policy),
      is_shared_(!policy.is_repeatable()),
      driver_(driver),
      ready_(ready),
      interner_(policy.salt),
      bindings_(shards_for(policy)),
      exact_(shards_for(policy)) {}

Merged<void> Dispatcher::evaluate(std::string_view phase, const KindBase& kind, Words key) {
  Worker& first = worker(0);
  const Key exact(salt(), kind, key);
  // A root has no caller to write its name key, so it gets a stand-in.
  Binding nobody{exact};
  Cell outside(exact, nobody);
  const Key name = Task(*this, outside, false).name_key(first, kind, key);
  Cell& root = insert(first, {exact, name, {}, Need::await, nullptr}, root_identity(run_number()));
  {
    const auto lock = lock_merge(first, true);
    lead_ = lead_for(policy_);
    merge_.emplace(static_cast<Merge::Listener&>(*this), monitor(), meter(), nesting_limit(), run_number());
    merge_->begin(root);
    advance(first);
  }
  if (is_shared_) monitor().share();
  try {
    driver_.drive(*this, phase);
  } catch (...) {
    abort(std::current_exception());
  }
  clear_away();
  return merge_->finish();
}

Worker& Dispatcher::worker(std::size_t index) {
  while (workers_.size() <= index) {
    workers_.push_back(std::make_unique<Worker>());
    workers_.back()->index = workers_.size() - 1;
  }
  return *workers_[index];
}

std::vector<Cell*> Dispatcher::cells() const {
  std::vector<Cell*> all;
  for (const auto& worker : workers_) all.insert(all.end(), worker->store.cells().begin(), worker->store.cells().end());
  std::ranges::sort(all, {}, &Cell::id);
  return all;
}

Cell& Dispatcher::claim(Worker& worker, const Claim& claim) {
  Cell& cell = insert(worker, claim, callee_identity(*worker.cell));
  if (claim.need == Need::fork) driver_.offer_work();
  return cell;
}

Cell& Dispatcher::insert(Worker& worker, const Claim& claim, std::uint32_t identity) {
  Binding* binding = &worker.store.binding_for(claim.name, bindings_[claim.name.hash]);
  Key key = claim.key;
  // Most keys are their own name keys.
  key.words =
      std::ranges::equal(key.words, binding->key.words) ? binding->key.words : worker.store.arena().copy(key.words);
  // Equal keys have one name key, so this lock keeps out whoever else has missed this one.
  const std::lock_guard lock(binding->mutex);
  if (Cell* claimed = find_again(worker, key, binding)) return *claimed;
  Cell& cell = worker.store.make_cell(key, *binding);
  cell.forecast = claim.forecast;
  cell.identity = identity;
  cell.claimer = worker.cell;
  cell.claimed_at = claim.site;
  monitor().claimed(cell);
  cell.next_namesake = std::exchange(binding->cells, &cell);
  exact_[key.hash].insert(
      key.hash, [](const Cell& /*other*/) { return false; }, [&] { return &cell; });
  if (claim.need == Need::fork && !cell.is_superseded() && !policy_.forks_in_place) queue(worker, cell);
  return cell;
}

bool Dispatcher::start_beside(Worker& worker, Cell& callee) {
  if (policy_.forks_in_place || callee.is_superseded()) return false;
  queue_if_idle(worker, callee);
  driver_.offer_work();
  return true;
}

bool Dispatcher::must_give_way(Worker& worker, std::size_t bytes_held) {
  constexpr std::uint32_t requests_per_poll = 16;
  Cell& cell = *worker.cell;
  worker.unmerged += requests_per_poll;
  if (const auto lock = lock_merge(worker, false)) {
    advance(worker);
    if (is_over() || cell.is_superseded()) return true;
    &cell == &cursor() ? lead_.polled_at_cursor(cell) : lead_.polled_ahead(cell, bytes_held);
    publish_standing();
  }
  driver_.offer_work();
  monitor().pass_on();
  return is_over() || must_yield_to_cursor(cell);
}

bool Dispatcher::must_yield_to_cursor(const Cell& cell) const {
  return is_pressing() && &cell != &cursor() && (is_full() || cursor().state() == Cell::State::queued);
}

std::unique_lock<ShortMutex> Dispatcher::lock_merge(Worker& worker, bool insists) {
  // These bound what the cap on work ahead of the cursor has not been told.
  constexpr std::uint32_t most_unmerged = 256;
  constexpr std::ptrdiff_t most_untold_bytes = 16 << 20;
  std::unique_lock lock(merge_mutex_, std::try_to_lock);
  if (!lock && (insists || worker.unmerged >= most_unmerged || worker.tally.bytes > most_untold_bytes)) lock.lock();
  if (lock) walker_ = &worker;
  return lock;
}

void Dispatcher::catch_up(Worker& worker, bool insists) {
  if (const auto lock = lock_merge(worker, insists)) advance(worker);
  monitor().pass_on();
}

void Dispatcher::advance(Worker& worker) {
  HOPACSOTA_CHECK(merge_mutex_.is_held_here(), "the merge moves under its lock");
  worker.unmerged = 0;
  lead_.add(worker.tally);
  if (is_interrupted()) merge_->abort(std::make_exception_ptr(Interrupted{}));
  merge_->advance();
  if (!merge_->is_over()) {
    cursor_.store(&merge_->cursor(), std::memory_order_release);
    queue_if_idle(worker, merge_->cursor());
  }
  publish_standing();
}

void Dispatcher::publish_standing() {
  const Standing now = merge_->is_over()     ? Standing::over
                       : lead_.is_full()     ? Standing::full
                       : lead_.is_pressing() ? Standing::pressing
                                             : Standing::free;
  // Every worker reads it all the time.
  if (now != standing_.load(std::memory_order_relaxed)) standing_ = now;
}

void Dispatcher::abort(std::exception_ptr exception) {
  const std::lock_guard lock(merge_mutex_);
  merge_->abort(std::move(exception));
  publish_standing();
}

void Dispatcher::clear_away() {
  ready_.clear();
  for (const std::unique_ptr<Worker>& worker : workers_) {
    if (Cell* cell = worker->cell) {
      leave(*worker, Leave::abandoned);
      cell->move_to(Cell::State::abandoned);
    }
    worker->tally = {};
    if (is_shared_) add_counts(monitor().statistics(), std::exchange(worker->statistics, {}));
  }
  for (const std::unique_ptr<Worker>& worker : workers_) {
    for (Cell* cell : worker->store.cells()) clear_away(*cell);
  }
}

void Dispatcher::clear_away(Cell& cell) {
  if (cell.binding.is_closed() && cell.binding.bound == &cell) return;
  cell.ahead = {};
  // A failed cell may have waiters, and so may one that never started.
  cell.binding.waiters = nullptr;
  if (cell.state() == Cell::State::ended || cell.state() == Cell::State::idle) return;
  if (const std::unique_ptr<Task> task{std::exchange(cell.task, nullptr)}) {
    task->condemn();
    task->go_on(worker(0));
  }
  // A later run may need it after all.
  cell.work = {};
  cell.first_entry = nullptr;
  cell.has_answer = false;
  cell.closes_cycle = nullptr;
  cell.move_to(Cell::State::idle);
}

}  // namespace hopacsota::sched
