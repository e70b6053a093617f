// The oracle. A reference to a name key that has not been seen runs its body there and then, so canonical order is
// just the order in which things happen. There is no table of exact keys, no list, no queue and no merge.

#include "sched/oracle/recursion.h"

#include "sched/cells/cell_store.h"
#include "sched/cells/monitor.h"
#include "sched/interrupt.h"

namespace hopacsota::sched {
namespace {

class RecursiveEngine final : public Engine {
 public:
  RecursiveEngine(Monitor& monitor, std::uint64_t salt) : Engine(monitor, salt), interner_(salt) {}

 private:
  class Call;

  Merged<void> evaluate(std::string_view phase, const KindBase& kind, Words key) override;
  std::vector<Cell*> cells() const override { return store_.cells(); }
  Binding& binding_for(Body& caller, const KindBase& kind, Words key);
  void expand(Cell& cell);
  [[noreturn]] void stop(Stop stop, std::optional<PathStep> last = {});
  /// A body may have caught what was to unwind it.
  void unwind_if_over() const {
    if (is_over_) throw Abandoned{};
  }

  Interner interner_;
  CellStore store_;
  InsertOnlyTable<Binding> bindings_;
  Stack stack_;
  std::vector<Word> name_;
  std::vector<Cell*> open_;
  Merged<void> merged_;
  bool is_over_ = false;
  std::exception_ptr exception_;
};

class RecursiveEngine::Call final : public Body {
 public:
  Call(RecursiveEngine& engine, Cell& cell)
      : Body(cell, engine.interner_, engine.stack_, engine.run_number()),
        engine_(engine),
        monitor_(engine.monitor()),
        meter_(engine.meter()) {
    use_arena(engine.store_.arena());
  }

  void run() {
    enter();
    const bool announces = cell().kind().announces(cell().key.words);
    if (announces && run_prologue()) {
      answer();
      cell().has_answer.store(true, std::memory_order_relaxed);
      monitor_.send(cell(), {.type = Event::Type::merged_announcement, .cost = cost()});
    }
    if (cell().work.failure == nullptr) run_rest();
    engine_.unwind_if_over();
    const Failure* failure = cell().work.failure.get();
    leave({.leave = failure != nullptr ? Leave::failed : Leave::filled});
    if (failure != nullptr) engine_.stop({.cause = Stop::Cause::failure, .failure = failure});
    meter_.close({steps(), bytes()});
    if (meter_.is_over_limit() && engine_.open_.size() > 1)
      engine_.stop({.cause = Stop::Cause::too_large, .meter = &meter_});
    answer();
  }

  void expect_same(Expectation expected, Expectation observed, Site site) override {
    engine_.unwind_if_over();
    const Answer one = answer_of(expected);
    const Answer other = answer_of(observed);
    if (one != other) engine_.stop({.cause = Stop::Cause::mismatch, .site = site, .expected = one, .observed = other});
  }

  void emit(std::uint32_t channel, std::string_view text) override {
    engine_.unwind_if_over();
    engine_.merged_.effects.push_back({channel, text});
  }

 private:
  const Binding* fork_erased(const KindBase& kind, Words key, Site site) override {
    return &refer(kind, key, Need::fork, site);
  }

  Reply await_erased(const KindBase& kind, Words key, Site site) override {
    const Binding& binding = refer(kind, key, Need::await, site);
    const Cell* bound = binding.bound.load(std::memory_order_relaxed);
    return {&binding, bound->work.answer, bound, !binding.is_answered};
  }

  void poll_erased(std::size_t /*bytes_held*/) override {
    engine_.unwind_if_over();
    if (is_interrupted()) throw Interrupted{};
  }

  Binding& refer(const KindBase& kind, Words key, Need need, Site site) {
    engine_.unwind_if_over();
    ++cell().work.references;
    Binding& binding = engine_.binding_for(*this, kind, key);
    Cell* bound = binding.bound.load(std::memory_order_relaxed);
    const bool reenters = bound != nullptr && !binding.is_answered;
    if (bound == nullptr || (reenters && kind.on_reentry() == OnReentry::run_again)) {
      if (engine_.open_.size() >= engine_.nesting_limit()) {
        engine_.stop({.cause = Stop::Cause::too_deep}, PathStep{&kind, lasting().copy(key), site});
      }
      const PathStep step{&kind, lasting().copy(key), site};
      meter_.open({steps(), bytes()}, step);
      if (meter_.is_over_limit()) engine_.stop({.cause = Stop::Cause::too_large, .meter = &meter_}, step);
      call(engine_.store_.make_cell(Key(engine_.salt(), kind, step.key), binding), need, site);
    } else if (reenters && need == Need::await && kind.on_reentry() != OnReentry::recover) {
      engine_.stop({.cause = Stop::Cause::cycle, .cycle_start = binding.open_at},
                   PathStep{&kind, lasting().copy(key), site});
    } else {
      monitor_.referred(cell(), {bound, site, reenters ? Need::fork : need, cost()});
    }
    return binding;
  }

  void call(Cell& callee, Need need, Site site) {
    callee.identity = callee_identity(cell());
    callee.claimer = callee.opener = &cell();
    callee.claimed_at = callee.opened_at = site;
    monitor_.claimed(callee);
    leave({.leave = Leave::called, .other = callee.id, .site = site});
    monitor_.referred(cell(), {&callee, site, need, cell().work.cost});
    engine_.expand(callee);
    enter();
  }

  /// A body that ran again inside this one has taken the name key, which now goes back.
  void answer() {
    cell().binding.bound.store(&cell(), std::memory_order_relaxed);
    cell().binding.is_answered = true;
  }

  Cost cost() const { return {steps(), cell().work.cost.nanoseconds + monitor_.now() - entered_}; }

  void enter() {
    monitor_.send(cell(), {.type = Event::Type::entered});
    entered_ = monitor_.now();
  }

  void leave(Event event) {
    cell().work.cost = cost();
    event.type = Event::Type::left;
    monitor_.send(cell(), event);
  }

  RecursiveEngine& engine_;
  Monitor& monitor_;
  Meter& meter_;
  std::uint64_t entered_ = 0;
};

Merged<void> RecursiveEngine::evaluate(std::string_view /*phase*/, const KindBase& kind, Words key) {
  // A root has no caller to write its name key, so it gets a stand-in.
  Binding nobody{Key(salt(), kind, key)};
  Cell outside(nobody.key, nobody);
  Call caller(*this, outside);
  Binding& binding = binding_for(caller, kind, key);

  merged_ = {};
  is_over_ = false;
  try {
    if (binding.bound == nullptr) {
      Cell& root = store_.make_cell(Key(salt(), kind, store_.arena().copy(key)), binding);
      root.identity = root_identity(run_number());
      monitor().claimed(root);
      expand(root);
    }
    merged_.result = binding.bound.load()->work.result.get();
  } catch (const Abandoned&) {
    merged_.result = nullptr;
  } catch (...) {
    exception_ = std::current_exception();
  }
  for (Cell* cell : std::exchange(open_, {})) unbind(cell->binding);
  if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
  return std::move(merged_);
}

Binding& RecursiveEngine::binding_for(Body& caller, const KindBase& kind, Words key) {
  name_.clear();
  kind.write_name_key(caller, key, name_);
  return store_.binding_for(Key(salt(), kind, name_), bindings_);
}

void RecursiveEngine::expand(Cell& cell) {
  if (is_interrupted()) throw Interrupted{};
  cell.binding.bound.store(&cell, std::memory_order_relaxed);
  const std::uint32_t outer = std::exchange(cell.binding.open_at, open_.size());
  open_.push_back(&cell);
  monitor().expanded(cell);
  try {
    stack_.with_room(cell.kind().stack_bytes(), [&] { Call(*this, cell).run(); });
  } catch (...) {
    // Under no other policy could the caller catch a callee's exception.
    if (!std::exchange(is_over_, true)) exception_ = std::current_exception();
  }
  unwind_if_over();
  cell.binding.closed_in.store(run_number(), std::memory_order_relaxed);
  monitor().closed(cell);
  open_.pop_back();
  cell.binding.open_at = outer;
}

void RecursiveEngine::stop(Stop stop, std::optional<PathStep> last) {
  for (const Cell* cell : open_) stop.path.push_back({&cell->kind(), cell->key.words, cell->claimed_at});
  if (last) stop.path.push_back(*last);
  merged_.stop = std::move(stop);
  is_over_ = true;
  throw Abandoned{};
}

}  // namespace

std::unique_ptr<Engine> make_recursive_engine(Monitor& monitor, std::uint64_t salt) {
  return std::make_unique<RecursiveEngine>(monitor, salt);
}

}  // namespace hopacsota::sched
