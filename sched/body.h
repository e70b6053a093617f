#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sched/arena.h"
#include "sched/interner.h"
#include "sched/kind.h"
#include "sched/stack.h"

namespace hopacsota::sched {

/// One side of a comparison that the merge makes: an answer in hand, or that of a body referred to earlier.
struct Expectation {
  Answer answer = 0;
  const Binding* binding = nullptr;

  static Expectation known(Answer answer) { return {answer, nullptr}; }
  template <class Result>
  static Expectation of(Label<Result> label) {
    return {0, label.binding};
  }
};

template <class Result>
struct Awaited {
  Label<Result> label;
  Answer answer;
};

/// All that a running body sees of the engine. Any call but the accessors may move the body to another thread, or
/// throw to abandon it, so none is made in a `catch` block or a destructor. Keys are copied.
class Body {
 public:
  /// Refers to a body and goes on.
  template <class Result>
  Label<Result> fork(const Kind<Result>& kind, Words key, Site site = nullptr) {
    return {fork_erased(kind, key, site)};
  }

  /// Refers to a body and returns once the answer of its name key is announced or filled.
  template <class Result>
  Awaited<Result> await(const Kind<Result>& kind, Words key, Site site = nullptr) {
    const Awaited<void> awaited = await_erased(kind, key, site);
    return {{awaited.label.binding}, awaited.answer};
  }

  /// Awaits a body whose kind has one key and no prologue, and returns its whole result.
  template <class Result>
  const Result& await_result(const Kind<Result>& kind, Words key, Site site = nullptr) {
    return *static_cast<const Result*>(await_result_erased(kind, key, site));
  }

  /// The result bound to a label by an earlier `Engine::run`.
  template <class Result>
  const Result& result(Label<Result> label) const {
    return *static_cast<const Result*>(result_erased(label.binding));
  }

  /// Has the merge stop the run here unless the two answers are equal.
  void expect_same(Expectation expected, Expectation observed, Site site);

  /// Appends an ordered effect. The text must last as long as the engine.
  void emit(std::uint32_t channel, std::string_view text);

  /// Adds to the body's cost. Call it before a reference, so that the reference's offset is right.
  void spend(std::uint64_t steps) { steps_ += steps; }
  std::uint64_t steps() const { return steps_; }

  /// To be called every few thousand steps, with the memory that the body holds.
  void poll(std::size_t bytes_held = 0);

  /// The word that the prologue left.
  Word carried() const;

  /// Memory that lasts as long as the engine. It belongs to the current worker: ask again after any engine call.
  Arena& lasting();
  Interner& interner();
  /// Valid for the whole of one call of `run` or `announce`.
  Stack& stack();

 private:
  const Binding* fork_erased(const KindBase& kind, Words key, Site site);
  Awaited<void> await_erased(const KindBase& kind, Words key, Site site);
  const void* await_result_erased(const KindBase& kind, Words key, Site site);
  const void* result_erased(const Binding* binding) const;

  std::uint64_t steps_ = 0;
};

}  // namespace hopacsota::sched
