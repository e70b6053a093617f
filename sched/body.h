#pragma once

#include "sched/kind.h"
#include "sched/meter.h"
#include "sched/support/arena.h"
#include "sched/support/interner.h"
#include "sched/support/stack.h"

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
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  /// Refers to a body and goes on.
  template <class Result>
  Label<Result> fork(const Kind<Result>& kind, Words key, Site site = nullptr) {
    return {fork_erased(kind, key, site)};
  }

  /// Refers to a body and returns once the answer of its name key is announced or filled.
  template <class Result>
  Awaited<Result> await(const Kind<Result>& kind, Words key, Site site = nullptr) {
    const Reply reply = without_cycle(await_erased(kind, key, site));
    return {{reply.binding}, reply.answer};
  }

  /// Awaits a body whose kind has one key and no prologue, and returns its whole result.
  template <class Result>
  const Result& await_result(const Kind<Result>& kind, Words key, Site site = nullptr) {
    return *static_cast<const Result*>(result_of(without_cycle(await_erased(kind, key, site)).cell));
  }

  /// As `await_result`, for a kind with `OnReentry::recover`. If the body is open in canonical order, it returns null
  /// and sets `cycle` to the open bodies from that one to this one.
  template <class Result>
  const Result* await_or_cycle(const Kind<Result>& kind, Words key, std::vector<PathStep>& cycle, Site site = nullptr) {
    const Reply reply = await_erased(kind, key, site);
    if (!reply.closes_cycle) return static_cast<const Result*>(result_of(reply.cell));
    cycle = path_from(*reply.binding);
    return nullptr;
  }

  /// The result bound to a label by an earlier `Engine::run`.
  template <class Result>
  const Result& result(Label<Result> label) const {
    return *static_cast<const Result*>(result_erased(label.binding));
  }

  /// Has the merge stop the run here unless the two answers are equal.
  virtual void expect_same(Expectation expected, Expectation observed, Site site) = 0;

  /// Appends an ordered effect. The text must last as long as the engine.
  virtual void emit(std::uint32_t channel, std::string_view text) = 0;

  /// Adds to the body's cost. Call it before a reference, so that the reference's offset is right.
  void spend(std::uint64_t steps) { steps_ += steps; }
  std::uint64_t steps() const { return steps_; }

  /// Says how much memory the body holds, as a function of its key alone. Call it before a reference, and last of all
  /// with what the result keeps.
  void weigh(std::uint64_t bytes) { bytes_ = bytes; }
  std::uint64_t bytes() const { return bytes_; }

  /// To be called every few thousand steps, with the memory that the body holds.
  void poll(std::size_t bytes_held = 0) { poll_erased(bytes_held); }

  /// The word that the prologue left.
  Word carried() const;

  /// Memory that lasts as long as the engine. It belongs to the current worker: ask again after any engine call.
  Arena& lasting() { return *lasting_; }
  Interner& interner() { return interner_; }
  /// Valid for the whole of one call of `run` or `announce`.
  Stack& stack() { return stack_; }

 protected:
  struct Reply {
    const Binding* binding;
    Answer answer;
    const Cell* cell;
    bool closes_cycle = false;
  };

  Body(Cell& cell, Interner& interner, Stack& stack, std::uint32_t run)
      : cell_(cell), interner_(interner), stack_(stack), run_(run) {}
  ~Body() = default;

  Cell& cell() const { return cell_; }
  void use_arena(Arena& arena) { lasting_ = &arena; }

  /// Runs the prologue, and returns whether it found the answer.
  bool run_prologue();
  /// Runs the body, or what follows its prologue.
  void run_rest();

 private:
  virtual const Binding* fork_erased(const KindBase& kind, Words key, Site site) = 0;
  virtual Reply await_erased(const KindBase& kind, Words key, Site site) = 0;
  virtual void poll_erased(std::size_t bytes_held) = 0;
  static const void* result_of(const Cell* cell);
  const void* result_erased(const Binding* binding) const;
  std::vector<PathStep> path_from(const Binding& open) const;
  static Reply without_cycle(const Reply& reply) {
    if (reply.closes_cycle) refuse_cycle(*reply.binding);
    return reply;
  }
  [[noreturn]] static void refuse_cycle(const Binding& binding);

  Cell& cell_;
  Interner& interner_;
  Stack& stack_;
  std::uint32_t run_;
  Arena* lasting_ = nullptr;
  std::uint64_t steps_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace hopacsota::sched
