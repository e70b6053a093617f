#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/eval/builder.h"
#include "core/eval/program.h"
#include "core/eval/values/heap.h"
#include "sched/body.h"

namespace hopacsota::core::eval {

/// The slots of one scope.
struct Frame {
  Value** terms = nullptr;
  Type* types = nullptr;

  Value*& operator[](lowered::TermSlot slot) const { return terms[static_cast<std::size_t>(slot)]; }
  Type& operator[](lowered::TypeSlot slot) const { return types[static_cast<std::size_t>(slot)]; }
};

/// Evaluates one body, in direct style. The families of operations that it dispatches to are in `operations.h`.
class Evaluator {
 public:
  /// `at` is where the body is written.
  Evaluator(const Program& program, sched::Body& body, Name backend, lowered::SpanId at);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  const Program& program() const { return program_; }
  const lowered::Code& code() const { return code_; }
  Types& types() const { return program_.types; }
  Heap& heap() { return heap_; }
  Builder& builder() { return builder_; }
  sched::Body& body() { return body_; }

  // Terms: interpreter.cpp.

  Value* evaluate(lowered::TermId id, Frame frame) {
    const auto& node = code_.get(id);
    if (node.kind == lowered::TermKind::variable) return frame[static_cast<const lowered::Variable&>(node).slot];
    return run(&node, frame);
  }
  Value* apply(Value* function, Value* argument);
  Value* apply(Value* forall, Type argument);
  /// A frame that lasts until the innermost `evaluate` or `nested` in progress returns.
  Frame new_frame(lowered::FrameSize size, std::span<Value* const> terms, std::span<const Type> types);

  // Types: type_interpreter.cpp.

  Type evaluate(lowered::TypeId id, Frame frame) {
    const auto& node = code_.get(id);
    if (node.kind == lowered::TypeKind::variable) return frame[static_cast<const lowered::TypeVariable&>(node).slot];
    return run(node, frame);
  }
  /// What a nominal, with its arguments, stands for.
  Type open(Type nominal);
  /// The same, but a union keeps its uninhabited cases.
  Type open_whole(Type nominal);
  /// The type literal or symbol that a type is, or stands for.
  Type open_to_literal(Type type);
  Type type_of(Value* value);
  /// Sets the slots of the pattern's metavariables.
  /// In a refinement, an erased index is whatever the pattern says.
  bool matches(Type subject, Type pattern, Frame frame, bool is_refinement);
  /// In a type cell, the name key that its unions take as their identity.
  void build_unions_as(sched::Label<Type> label) { union_builder_ = sched::to_word(label.binding); }

  // The backend, effects and the engine: evaluator.cpp.

  Name backend() const { return backend_; }
  void set_backend(Name backend) { backend_ = backend; }
  /// As `indices.cpp` explains. It is part of every exact key that this body writes.
  Word ancestry() const { return ancestry_; }
  void set_ancestry(Word ancestry) { ancestry_ = ancestry; }
  void print(std::string text);
  void add_global(Name text);
  /// A string or symbol that the program has computed.
  Name intern(std::string_view text);
  /// Where evaluation is. It lasts as long as the engine.
  Place place();
  /// Tells the engine the steps taken so far.
  void report_steps();
  /// The same, as the site of a reference that is about to be made.
  sched::Site site();
  /// Makes later errors and statements point at a span, until the innermost `evaluate` in progress returns.
  void move_to(lowered::SpanId at) { cursor_.at = cursor_.enclosing = at; }

  // Limits: evaluator.cpp.

  void step() {
    if (--fuel_ < 0) [[unlikely]]
      refuel();
  }
  /// Counts work that is no step of the interpreter, so that it cannot go on without end either.
  void charge(std::size_t steps) {
    fuel_ -= static_cast<std::int64_t>(steps);
    step();
  }

  /// One level of a walk over a value or a type.
  template <class Function>
  auto deeper(Function&& function) {
    step();
    return stack_.deeper(function);
  }

  /// Stands for a call of `evaluate`, where the caller interprets the node itself.
  template <class Function>
  auto as_term(Function&& function) {
    const Cursor outer = cursor_;
    const auto result = stack_.deeper(function);
    cursor_ = outer;
    return result;
  }

  /// One level of inlining that is no call of a term.
  template <class Function>
  auto nested(Function&& function) {
    const Cursor outer = cursor_;
    set_depth(outer.depth + 1);
    const auto result = function();
    cursor_ = outer;
    return result;
  }

  /// One level of branching on a run-time value.
  template <class Function>
  auto under_branch(Function&& function) {
    if (++branch_depth_ > program_.limits.if_depth) fail_branch_limit();
    const auto result = function();
    --branch_depth_;
    return result;
  }

  // Errors: errors.cpp.

  [[noreturn]] void fail(Diagnostic diagnostic);
  [[noreturn]] void fail(ErrorCode code, std::string_view message);
  [[noreturn]] void fail_with_value(ErrorCode code, std::string_view message, Value* observed);
  [[noreturn]] void fail_with_type(ErrorCode code, std::string_view message, Type observed);
  /// `expected` is a phrase such as "a record".
  [[noreturn]] void fail_expecting(std::string_view expected, Value* observed);
  [[noreturn]] void fail_expecting(std::string_view expected, Type observed);
  /// `owner` is a value or a type, as text.
  [[noreturn]] void fail_absent(Name field, Shape fields, std::string owner);
  void require_same(Type expected, Type observed, std::string_view message) {
    if (expected != observed) [[unlikely]]
      fail_differing(expected, observed, message);
  }
  template <class T>
  T& expect(Value* value, std::string_view phrase) {
    if (!T::accepts(value->form)) [[unlikely]]
      fail_expecting(phrase, value);
    return value->get<T>();
  }
  Name expect_symbol(Value* value) { return expect<SymbolValue>(value, "a symbol").name; }
  Type expect(Type type, Sort sort, std::string_view phrase) {
    if (!type.is(sort)) [[unlikely]]
      fail_expecting(phrase, type);
    return type;
  }

 private:
  /// All that a call must restore when it returns.
  struct Cursor {
    Word* slots = nullptr;
    /// The word here points to the next chunk of slots, or is zero.
    Word* slots_end = nullptr;
    std::uint32_t calls = 0;
    std::uint32_t depth = 0;
    lowered::SpanId at{};
    lowered::SpanId enclosing{};
  };

  struct Call {
    lowered::SpanId at;
    const lowered::Lambda* callee;
    /// Null until some place needs it.
    const CallChain* chain;
  };

  Value* run(const lowered::Term* node, Frame frame);
  Value* run_to_end(const lowered::Term* node, Frame frame, const Cursor& entry);
  Frame enter(Closure& callee, const Cursor& entry);
  Value* call(Closure& callee, Value* term, Type type);
  void fold_tail_calls(std::uint32_t first);
  Word* take_slots(std::size_t count);
  void take_slot_chunk(std::size_t count);

  Type run(const lowered::Type& node, Frame frame);
  Type dispatch(const lowered::Type& node, Frame frame);
  Type apply(Type function, Type argument);
  Type annotation_of(Closure& function);
  Type type_of_composite(Value* value);

  void set_depth(std::uint32_t depth) {
    cursor_.depth = depth;
    if (depth > program_.limits.inline_depth) [[unlikely]]
      fail_depth_limit();
  }
  void refuel();
  void sample_calls() const;
  /// The memory that outlasts the body, and all that it has now.
  std::size_t kept_bytes() const { return builder_.bytes() + lasting_bytes_; }
  std::size_t held_bytes() { return kept_bytes() + heap_.arena().capacity() + slot_chunks_.capacity(); }

  [[noreturn]] void fail_differing(Type expected, Type observed, std::string_view message);
  [[noreturn]] void fail_depth_limit();
  [[noreturn]] void fail_branch_limit();
  [[noreturn]] void fail_runaway(ErrorCode code, std::string message, std::string_view advice);

  const Program& program_;
  const lowered::Code& code_;
  sched::Body& body_;
  sched::Stack& stack_;
  Cursor cursor_;
  /// Steps until the next poll, and what that count was when the engine was last told.
  std::int64_t fuel_;
  std::int64_t reported_fuel_;
  Name backend_;
  Word ancestry_ = 0;
  Heap heap_;
  Builder builder_{*this};
  sched::Arena slot_chunks_;
  Word first_slot_chunk_ = 0;
  /// The trace is the first `cursor_.calls` of these.
  std::vector<Call> calls_;
  std::uint64_t branch_depth_ = 0;
  /// The memory that places, references and computed text have taken, outside the heap.
  std::size_t lasting_bytes_ = 0;

  /// A second reference from one body changes nothing for the merge, so none is made.
  tsl::robin_map<Type, Type> opened_;
  tsl::robin_set<Name> globals_;
  /// How often a term inside a type was evaluated. Such a type has effects, so it is never cached.
  std::uint64_t terms_in_types_ = 0;
  Word union_builder_ = 0;
  Word unions_built_ = 0;
};

}  // namespace hopacsota::core::eval
