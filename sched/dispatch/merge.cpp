#include "sched/dispatch/merge.h"

#include "sched/cells/monitor.h"

namespace hopacsota::sched {

void Merge::begin(Cell& root) {
  if (root.binding.is_answered) {
    merged_.result = root.stand_in().work.result.get();
    is_over_ = true;
  } else {
    expand(root, nullptr);
  }
}

void Merge::advance() {
  try {
    while (!is_over_) {
      Open& open = path_.back();
      // First, since a body may append and end between the two looks.
      const bool has_ended = open.cell->state() == Cell::State::ended;
      if (const Entry* entry = open.next->load(std::memory_order_acquire)) {
        open.next = &entry->next;
        // Entries mostly lie in a row, in another core's cache.
        __builtin_prefetch(entry + 4);
        std::visit([this](const auto& what) { visit(what); }, entry->what);
      } else if (has_ended) {
        close(*open.cell);
      } else {
        return;
      }
    }
  } catch (...) {
    abort(std::current_exception());
  }
}

void Merge::visit(const Reference& reference) {
  Cell& cell = *reference.cell;
  const Binding& binding = cell.binding;
  Cell* bound = binding.bound.load(std::memory_order_relaxed);
  if (bound == nullptr) {
    if (listener_.depth_of(cell, path_.size()) >= nesting_limit_)
      return stop({.cause = Stop::Cause::too_deep}, &reference);
    meter_.open({reference.cost.steps, reference.bytes}, {&cell.kind(), cell.key.words, reference.site});
    if (meter_.is_over_limit()) return stop({.cause = Stop::Cause::too_large, .meter = &meter_}, &reference);
    if (cell.claimer != &cursor()) ++monitor_.statistics().coverage.foreign_claims;
    monitor_.referred(cursor(), reference);
    return expand(cell, reference.site);
  }
  Need need = reference.need;
  if (!binding.is_answered) {
    HOPACSOTA_CHECK(binding.open_at < path_.size() && path_[binding.open_at].cell == bound,
                    "a bound name key without an answer is on the path");
    if (cell.kind().on_reentry() == OnReentry::run_again) return abort(std::make_exception_ptr(Restart{"reentry"}));
    if (std::exchange(need, Need::fork) == Need::await) {
      if (cell.kind().on_reentry() != OnReentry::recover)
        return stop({.cause = Stop::Cause::cycle, .cycle_start = binding.open_at}, &reference);
      cursor().closes_cycle.store(&reference, std::memory_order_release);
      listener_.told_of_cycle(cursor(), cell.binding);
    }
  }
  monitor_.referred(cursor(), {bound, reference.site, need, reference.cost});
}

void Merge::visit(const Acceptance& acceptance) {
  if (!acceptance.binding->is_answered) return abort(std::make_exception_ptr(Restart{"cycle"}));
  if (answer_of({.binding = acceptance.binding}) != acceptance.answer)
    abort(std::make_exception_ptr(Restart{acceptance.is_guess ? "wrong-guess" : "answer-differs"}));
}

void Merge::visit(const Recovery& recovery) {
  // A run that stopped may leave a body that has ended, and that was told of a cycle on that run's path.
  if (recovery.run != run_) abort(std::make_exception_ptr(Restart{"cycle"}));
}

void Merge::visit(const Comparison& comparison) {
  const Answer expected = answer_of(comparison.expected);
  const Answer observed = answer_of(comparison.observed);
  if (expected == observed) return;
  stop({.cause = Stop::Cause::mismatch, .site = comparison.site, .expected = expected, .observed = observed});
}

void Merge::visit(const Effect& effect) { merged_.effects.push_back(effect); }

void Merge::visit(const EndOfPrologue& end) {
  cursor().binding.is_answered = true;
  monitor_.send(cursor(), {.type = Event::Type::merged_announcement, .cost = end.cost});
}

void Merge::expand(Cell& cell, Site site) {
  HOPACSOTA_CHECK(cell.binding.bound == nullptr && cell.binding.open_at == Binding::not_open,
                  "a name key is bound once");
  cell.binding.bound.store(&cell, std::memory_order_release);
  cell.binding.open_at = path_.size();
  cell.opener = path_.empty() ? nullptr : &cursor();
  cell.opened_at = site;
  path_.push_back({&cell, &cell.first_entry});
  monitor_.expanded(cell);
  listener_.bound(cell);
}

void Merge::close(Cell& cell) {
  HOPACSOTA_CHECK(cell.binding.bound == &cell && cell.binding.open_at == path_.size() - 1,
                  "the innermost open body closes first");
  if (cell.work.exception) return abort(cell.work.exception);
  if (cell.work.failure) return stop({.cause = Stop::Cause::failure, .failure = cell.work.failure.get()});
  meter_.close({cell.work.cost.steps, cell.work.bytes});
  // Once the root has ended there is nothing left to save.
  if (meter_.is_over_limit() && path_.size() > 1) return stop({.cause = Stop::Cause::too_large, .meter = &meter_});
  cell.binding.is_answered = true;
  cell.binding.open_at = Binding::not_open;
  cell.binding.closed_in.store(run_, std::memory_order_release);
  path_.pop_back();
  monitor_.closed(cell);
  listener_.closed(cell);
  if (path_.empty()) {
    merged_.result = cell.work.result.get();
    is_over_ = true;
  }
}

void Merge::stop(Stop stop, const Reference* last) {
  for (const Open& open : path_) stop.path.push_back({&open.cell->kind(), open.cell->key.words, open.cell->opened_at});
  if (last != nullptr) stop.path.push_back({&last->cell->kind(), last->cell->key.words, last->site});
  merged_.stop = std::move(stop);
  is_over_ = true;
}

void Merge::abort(std::exception_ptr exception) {
  if (!std::exchange(is_over_, true)) exception_ = std::move(exception);
}

Merged<void> Merge::finish() {
  for (const Open& open : path_) unbind(open.cell->binding);
  if (exception_) std::rethrow_exception(exception_);
  return std::move(merged_);
}

}  // namespace hopacsota::sched
