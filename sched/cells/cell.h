#pragma once

// What the engine keeps for each key. Under real threads, a name key's lock guards the lists of its cells and waiters,
// and each of its cells that is idle or queued. A running cell is its worker's, and a waiting one is under the lock of
// the name key that it waits for. Nobody holds two of these locks. What only the walk reads is under the merge's lock.

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <variant>

#include "sched/engine.h"
#include "sched/events.h"
#include "sched/support/check.h"
#include "sched/support/short_mutex.h"

namespace hopacsota::sched {

class Task;

/// A kind and some words, as a table looks them up.
struct Key {
  Key(std::uint64_t salt, const KindBase& kind, Words words);
  bool operator==(const Key& other) const;

  const KindBase* kind;
  Word kind_number;
  Words words;
  std::uint32_t hash;
};

/// One name key.
struct Binding {
  static constexpr std::uint32_t not_open = UINT32_MAX;

  Key key;
  std::uint32_t hash = key.hash;
  ShortMutex mutex = {};
  /// The first of its cells in canonical order, once the walk has come that far.
  std::atomic<Cell*> bound = nullptr;
  /// Its place on the walk's path.
  std::uint32_t open_at = not_open;
  /// Whether the walk has passed the point where the answer is found.
  bool is_answered = false;
  /// The number of the run whose walk closed it.
  std::atomic<std::uint32_t> closed_in = UINT32_MAX;

  bool is_closed() const { return closed_in.load(std::memory_order_acquire) != UINT32_MAX; }

  /// Linked by `Cell::next_namesake`.
  Cell* cells = nullptr;
  /// Parked bodies, linked by `Cell::next_waiter`.
  Cell* waiters = nullptr;
};

struct Reference {
  Cell* cell;
  Site site;
  Need need;
  Cost cost;
  /// What the caller held.
  std::uint64_t bytes = 0;
};

/// The answer that an awaiting body went on with.
struct Acceptance {
  const Binding* binding;
  Answer answer;
  bool is_guess = false;
};

/// An awaiting body went on with the cycle that the walk of this run found.
struct Recovery {
  std::uint32_t run;
};

struct Comparison {
  Expectation expected;
  Expectation observed;
  Site site;
};

struct EndOfPrologue {
  Cost cost;
};

/// One item of a body's ordered list. The body appends while the merge reads.
struct Entry {
  using What = std::variant<Reference, Acceptance, Recovery, Comparison, Effect, EndOfPrologue>;

  What what;
  std::atomic<const Entry*> next = nullptr;
};

/// One exact key, and its body.
struct Cell {
  //   idle ──> queued ──> running ──> ended
  //     └─(in place)───────^ │ ├────> parked or calling ──> queued
  //                          │ └────> queued      (it announced, forked in place, or gave way to the cursor)
  //                          └──────> abandoned   (its name key went to another cell, or the run is over)
  //
  // One that is not running is abandoned at once if it has no stack. When a run is over, all that has not ended is
  // idle.
  enum class State : std::uint8_t {
    idle,
    queued,
    running,
    /// It waits for a body that had started elsewhere.
    parked,
    /// It waits for a body that started in its place, and takes that worker back.
    calling,
    ended,
    abandoned,
  };

  static constexpr bool may_move(State from, State to) {
    switch (to) {
      case State::idle: return from != State::running && from != State::ended;
      case State::queued: return from != State::queued && from != State::ended && from != State::abandoned;
      case State::running: return from == State::idle || from == State::queued;
      case State::abandoned: return from == State::idle || from == State::queued || from == State::running;
      default: return from == State::running;
    }
  }

  Cell(Key key, Binding& binding) : key(key), binding(binding) {}

  const KindBase& kind() const { return *key.kind; }
  /// The cell whose answer a reference to this one gets, as far as is known now.
  Cell& stand_in() {
    Cell* bound = binding.bound.load(std::memory_order_acquire);
    return bound != nullptr ? *bound : *this;
  }
  bool is_superseded() { return &stand_in() != this; }

  /// Whether the merge has found that the body's latest reference closes a cycle. For the body and its worker.
  bool is_told_of_cycle() const {
    const Reference* reference = closes_cycle.load(std::memory_order_acquire);
    return reference != nullptr && reference == std::get_if<Reference>(&work.last_entry->what);
  }

  State state() const { return state_.load(std::memory_order_acquire); }
  /// Whether a worker could take it.
  bool is_free() const { return state() <= State::queued; }
  bool is_waiting() const { return state() == State::parked || state() == State::calling; }
  void move_to(State to) {
    HOPACSOTA_CHECK(may_move(state(), to), "a cell moves only along the arrows of its life");
    HOPACSOTA_CHECK(to != State::ended || task == nullptr, "a body that has ended holds no stack");
    state_.store(to, std::memory_order_release);
  }

  const Key key;
  const std::uint32_t hash = key.hash;
  /// `Monitor::claimed` gives it.
  BodyId id = BodyId::none;
  Binding& binding;
  Forecast forecast;
  /// As in `Event`.
  std::uint32_t identity = 0;
  /// The first body to claim it, and where.
  const Cell* claimer = nullptr;
  Site claimed_at = nullptr;
  /// The body from which the walk came to it, and where.
  const Cell* opener = nullptr;
  Site opened_at = nullptr;
  Cell* next_namesake = nullptr;

  /// All that running the body leaves. It is the body's own until `has_answer` or the state says otherwise.
  struct Work {
    Answer answer = 0;
    Word carried = 0;
    std::shared_ptr<const void> result;
    std::unique_ptr<Failure> failure;
    std::exception_ptr exception;
    Cost cost;
    std::uint64_t bytes = 0;
    std::uint32_t references = 0;
    std::uint32_t progress = 0;
    bool has_claimed = false;
    Entry* last_entry = nullptr;
  } work;
  std::atomic<const Entry*> first_entry = nullptr;
  /// Publishes the answer to bodies that hold no lock. A body that starts with it set is past its prologue.
  std::atomic<bool> has_answer = false;
  /// The last of its references at which the merge found a cycle that recovers. It publishes every `opener` above.
  std::atomic<const Reference*> closes_cycle = nullptr;

  /// While the body has a stack.
  Task* task = nullptr;
  Cell* next_waiter = nullptr;
  /// The caller that went to the queue so that this body could run in its place.
  Cell* displaced = nullptr;

  /// What it has run ahead of the merge.
  struct Ahead {
    bool is_counted = false;
    std::uint64_t ticks = 0;
    std::size_t bytes = 0;
  } ahead;

 private:
  std::atomic<State> state_ = State::idle;
};

/// Unwinds a body whose result nothing will read.
struct Abandoned {};

/// Leaves the workload, so that the build starts again under `inline`.
struct Restart {
  std::string_view cause;
};

/// Frees a name key that was open when its run stopped, so that a later run evaluates it again.
void unbind(Binding& binding);

/// The answer that one side of a comparison stands for, at the walk's position.
Answer answer_of(Expectation side);

/// The identity of a run's root.
std::uint32_t root_identity(std::uint32_t run);
/// The identity that the caller's latest reference gives to a cell.
std::uint32_t callee_identity(const Cell& caller);

}  // namespace hopacsota::sched
