#pragma once

#include "core/eval/operations.h"

namespace hopacsota::core::eval {

/// A builtin's arguments, which it evaluates itself: their order, and whether they run at all, reach the residual.
class Call {
 public:
  Call(Evaluator& running, const lowered::BuiltinCall& node, Frame slots)
      : evaluator(running),
        heap(running.heap()),
        frame(slots),
        builtin(node.builtin),
        arguments(running.code()[node.arguments]) {}

  Value* term(std::size_t index) const { return evaluator.evaluate(arguments[index], frame); }
  Type type(std::size_t index) const {
    return evaluator.evaluate(evaluator.code().get<lowered::TypeArgument>(arguments[index]).type, frame);
  }
  /// The first `Count` arguments, from left to right.
  template <std::size_t Count>
  std::array<Value*, Count> terms() const {
    std::array<Value*, Count> values{};
    for (std::size_t index = 0; index < Count; ++index) values[index] = term(index);
    return values;
  }

  /// Leaves this builtin for run time.
  Value* emit(std::initializer_list<Value*> values, Type result, Type subject = {}) const {
    return evaluator.builder().emit(Statement::of(builtin, subject), values, result);
  }
  Value* emit_shared(std::initializer_list<Value*> values, Type result, Type subject = {}) const {
    return evaluator.builder().emit_shared(Statement::of(builtin, subject), values, result);
  }

  Types& types() const { return evaluator.types(); }
  /// The value's type, which must be a primitive that passes the test.
  Type primitive_type(Value* value, bool (*test)(Primitive), std::string_view phrase) const {
    const Type found = evaluator.type_of(value);
    if (!found.is(test)) evaluator.fail_expecting(phrase, value);
    return found;
  }
  Type integer_type(std::size_t index) const {
    const Type found = type(index);
    if (!found.is(is_integer)) evaluator.fail_expecting("an integer type", found);
    return found;
  }
  Literal literal(Value* value, Primitive primitive, std::string_view phrase) const {
    auto* found = value->as<LiteralValue>();
    if (found == nullptr || found->type() != primitive) evaluator.fail_expecting(phrase, value);
    return found->literal();
  }
  Name string_literal(Value* value) const { return literal(value, Primitive::string, "a string literal").as_string(); }
  [[noreturn]] void fail_malformed(std::string_view expected) const;

  Evaluator& evaluator;
  Heap& heap;
  Frame frame;
  Builtin builtin;
  std::span<const lowered::TermId> arguments;
};

Value* evaluate_builtin(Evaluator& evaluator, const lowered::BuiltinCall& node, Frame frame);

/// Each builtin is a function in the file of its family.
namespace builtin {
#define HOPACSOTA_BUILTIN(name, spelling, arguments) Value* name(const Call& call);
#include "core/base/builtins.def"
#undef HOPACSOTA_BUILTIN
}  // namespace builtin

}  // namespace hopacsota::core::eval
