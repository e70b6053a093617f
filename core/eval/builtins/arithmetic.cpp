// Operations on numbers: folded when their operands are literals, and otherwise simplified or left for run time.
// Integers wrap. An `f32` is folded as a double and then rounded.

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

bool is_signed_number(Primitive type) { return is_signed_integer(type) || is_float(type); }
unsigned width(Primitive integer) { return 8U << (static_cast<unsigned>(integer) % 4); }

bool equals(Value* value, unsigned number) {
  const auto* literal = value->as<LiteralValue>();
  if (literal == nullptr) return false;
  return is_float(literal->type()) ? literal->literal().as_float() == number : literal->bits == number;
}

/// Whether `x + value` is `x` for every `x`. The sum of a float's two zeros is the positive one.
bool adds_nothing(Value* value) {
  if (!equals(value, 0)) return false;
  const Literal zero = value->get<LiteralValue>().literal();
  return !is_float(zero.type) || std::signbit(zero.as_float());
}

/// Whether `x - value` is `x` for every `x`.
bool subtracts_nothing(Value* value) { return equals(value, 0) && value->get<LiteralValue>().bits == 0; }

Value* integer(const Call& call, Type type, std::uint64_t bits) {
  return call.heap.literal(Literal::of_integer(type.primitive(), bits));
}

Value* floating(const Call& call, Type type, double value) {
  if (std::isnan(value))
    call.evaluator.fail(ErrorCode::undefined_arithmetic, "this operation gives NaN at compile time");
  return call.heap.literal(Literal::of_float(type.primitive(), value));
}

/// The two operands of an operation, which have one type.
struct Operands {
  Operands(const Call& source, bool (*test)(Primitive), std::string_view phrase)
      : call(source), left(source.term(0)), right(source.term(1)), type(source.evaluator.type_of(left)) {
    call.evaluator.require_same(type, call.evaluator.type_of(right),
                                "the two operands of this operation have different types");
    if (!type.is(test)) call.evaluator.fail_expecting(phrase, left);
  }
  explicit Operands(const Call& source) : Operands(source, is_number, "a number") {}

  bool are_literals() const { return left->form == Form::literal && right->form == Form::literal; }
  Literal first() const { return left->get<LiteralValue>().literal(); }
  Literal second() const { return right->get<LiteralValue>().literal(); }
  Value* emit() const { return call.emit_shared({left, right}, type); }

  /// For an operation that is the same on signed and unsigned bits.
  template <class Operation>
  Value* fold(Operation operation) const {
    if (type.is(is_float)) return floating(call, type, operation(first().as_float(), second().as_float()));
    return integer(call, type, operation(first().bits, second().bits));
  }

  /// Only two float literals may be divided by zero.
  void check_divisor() const {
    if (equals(right, 0) && !(are_literals() && type.is(is_float))) {
      call.evaluator.fail(ErrorCode::undefined_arithmetic, "this divides by zero");
    }
  }

  const Call& call;
  Value* left;
  Value* right;
  Type type;
};

template <class Operation>
Value* bitwise(const Call& call, Operation operation) {
  const Operands operands(call, is_integer, "an integer");
  return operands.are_literals()
             ? integer(call, operands.type, operation(operands.first().bits, operands.second().bits))
             : operands.emit();
}

Value* shift(const Call& call) {
  const auto [value, distance] = call.terms<2>();
  const Type type = call.primitive_type(value, is_integer, "an integer");
  call.evaluator.require_same(call.types().i32(), call.evaluator.type_of(distance),
                              "the distance of a shift must be an i32");
  if (value->form != Form::literal || distance->form != Form::literal) return call.emit_shared({value, distance}, type);
  const Literal literal = value->get<LiteralValue>().literal();
  const std::uint64_t bits = distance->get<LiteralValue>().bits % width(literal.type);
  if (call.builtin == Builtin::shift_left) return integer(call, type, literal.bits << bits);
  return integer(call, type, is_signed_integer(literal.type) ? literal.as_signed() >> bits : literal.bits >> bits);
}

Value* float_function(const Call& call, double (*function)(double)) {
  Value* value = call.term(0);
  const Type type = call.primitive_type(value, is_float, "a float");
  const auto* literal = value->as<LiteralValue>();
  return literal != nullptr ? floating(call, type, function(literal->literal().as_float()))
                            : call.emit_shared({value}, type);
}

Value* float_constant(const Call& call, double value) {
  const Type type = call.type(0);
  if (!type.is(is_float)) call.evaluator.fail_expecting("a float type", type);
  return floating(call, type, value);
}

template <class Integer>
std::uint64_t saturate(double value) {
  using Range = std::numeric_limits<Integer>;
  if (value <= static_cast<double>(Range::min())) return Range::min();
  return value >= static_cast<double>(Range::max()) ? Range::max() : static_cast<Integer>(value);
}

/// A float saturates, at the range of an `i32` for the narrower types, which then wrap.
Literal float_to_integer(double value, Primitive type) {
  switch (type) {
    case Primitive::i64: return Literal::of_integer(type, saturate<std::int64_t>(value));
    case Primitive::u64: return Literal::of_integer(type, saturate<std::uint64_t>(value));
    case Primitive::u32: return Literal::of_integer(type, saturate<std::uint32_t>(value));
    default: return Literal::of_integer(type, saturate<std::int32_t>(value));
  }
}

/// Rounds once, straight to the target's width.
template <class Integer>
Literal integer_to_float(Integer value, Primitive type) {
  return Literal::of_float(type, type == Primitive::f32 ? static_cast<float>(value) : static_cast<double>(value));
}

Literal convert_literal(Literal literal, Primitive type) {
  if (is_float(literal.type))
    return is_float(type) ? Literal::of_float(type, literal.as_float()) : float_to_integer(literal.as_float(), type);
  if (is_integer(type)) return Literal::of_integer(type, literal.bits);
  return is_signed_integer(literal.type) ? integer_to_float(literal.as_signed(), type)
                                         : integer_to_float(literal.bits, type);
}

}  // namespace

Value* builtin::add(const Call& call) {
  const Operands operands(call);
  if (operands.are_literals()) return operands.fold(std::plus{});
  if (adds_nothing(operands.left)) return operands.right;
  return adds_nothing(operands.right) ? operands.left : operands.emit();
}

Value* builtin::subtract(const Call& call) {
  const Operands operands(call);
  if (operands.are_literals()) return operands.fold(std::minus{});
  if (adds_nothing(operands.left) && operands.type.is(is_signed_number)) {
    return call.evaluator.builder().emit_shared(Statement::of(Builtin::negate), {operands.right}, operands.type);
  }
  if (subtracts_nothing(operands.right)) return operands.left;
  const bool cancels = operands.type.is(is_integer) && operands.left->form == operands.right->form &&
                       operands.left->get<Variable>().number == operands.right->get<Variable>().number;
  return cancels ? integer(call, operands.type, 0) : operands.emit();
}

Value* builtin::multiply(const Call& call) {
  const Operands operands(call);
  if (operands.are_literals()) return operands.fold(std::multiplies{});
  if (operands.type.is(is_integer) && (equals(operands.left, 0) || equals(operands.right, 0)))
    return integer(call, operands.type, 0);
  if (equals(operands.left, 1)) return operands.right;
  return equals(operands.right, 1) ? operands.left : operands.emit();
}

Value* builtin::divide(const Call& call) {
  const Operands operands(call);
  operands.check_divisor();
  if (!operands.are_literals()) return equals(operands.right, 1) ? operands.left : operands.emit();
  if (!operands.type.is(is_signed_integer)) return operands.fold(std::divides{});
  // The smallest integer divided by -1 wraps, as its negation does.
  if (operands.second().as_signed() == -1) return integer(call, operands.type, -operands.first().bits);
  return integer(call, operands.type, operands.first().as_signed() / operands.second().as_signed());
}

Value* builtin::remainder(const Call& call) {
  const Operands operands(call);
  operands.check_divisor();
  if (!operands.are_literals()) return operands.emit();
  const Literal dividend = operands.first();
  const Literal divisor = operands.second();
  if (operands.type.is(is_float))
    return floating(call, operands.type, std::fmod(dividend.as_float(), divisor.as_float()));
  if (!operands.type.is(is_signed_integer)) return integer(call, operands.type, dividend.bits % divisor.bits);
  return integer(call, operands.type, divisor.as_signed() == -1 ? 0 : dividend.as_signed() % divisor.as_signed());
}

Value* builtin::power(const Call& call) {
  const Operands operands(call, is_float, "a float");
  if (!operands.are_literals()) return operands.emit();
  return floating(call, operands.type, std::pow(operands.first().as_float(), operands.second().as_float()));
}

Value* builtin::negate(const Call& call) {
  Value* value = call.term(0);
  const Type type = call.primitive_type(value, is_signed_number, "a signed number");
  const auto* literal = value->as<LiteralValue>();
  if (literal == nullptr) return call.emit_shared({value}, type);
  return type.is(is_float) ? floating(call, type, -literal->literal().as_float()) : integer(call, type, -literal->bits);
}

Value* builtin::bitwise_and(const Call& call) { return bitwise(call, std::bit_and{}); }
Value* builtin::bitwise_or(const Call& call) { return bitwise(call, std::bit_or{}); }
Value* builtin::bitwise_xor(const Call& call) { return bitwise(call, std::bit_xor{}); }
Value* builtin::shift_left(const Call& call) { return shift(call); }
Value* builtin::shift_right(const Call& call) { return shift(call); }

Value* builtin::bitwise_complement(const Call& call) {
  Value* value = call.term(0);
  const Type type = call.primitive_type(value, is_integer, "an integer");
  const auto* literal = value->as<LiteralValue>();
  return literal != nullptr ? integer(call, type, ~literal->bits) : call.emit_shared({value}, type);
}

Value* builtin::tanh(const Call& call) { return float_function(call, std::tanh); }
Value* builtin::log(const Call& call) { return float_function(call, std::log); }
Value* builtin::exp(const Call& call) { return float_function(call, std::exp); }
Value* builtin::sqrt(const Call& call) { return float_function(call, std::sqrt); }
Value* builtin::sin(const Call& call) { return float_function(call, std::sin); }
Value* builtin::cos(const Call& call) { return float_function(call, std::cos); }
Value* builtin::infinity(const Call& call) { return float_constant(call, std::numeric_limits<double>::infinity()); }
Value* builtin::pi(const Call& call) { return float_constant(call, std::numbers::pi); }

Value* builtin::nan_is(const Call& call) {
  Value* value = call.term(0);
  call.primitive_type(value, is_float, "a float");
  return call.emit_shared({value}, call.types().boolean());
}

Value* builtin::convert(const Call& call) {
  const Type target = call.type(0);
  Value* value = call.term(1);
  if (call.evaluator.type_of(value) == target) return value;
  call.primitive_type(value, is_number, "a number");
  if (!target.is(is_number)) call.evaluator.fail_expecting("a number type", target);
  const auto* literal = value->as<LiteralValue>();
  if (literal == nullptr) return call.emit_shared({value}, target, target);
  return call.heap.literal(convert_literal(literal->literal(), target.primitive()));
}

Value* builtin::size_of(const Call& call) {
  const Type type = call.type(0);
  if (type.is(Sort::unit) || type.is(Sort::symbol)) return call.heap.i32(0);
  if (type.is(Primitive::boolean)) return call.heap.i32(1);
  if (type.is(is_integer)) return call.heap.i32(width(type.primitive()) / 8);
  if (type.is(is_float)) return call.heap.i32(type.is(Primitive::f32) ? sizeof(float) : sizeof(double));
  return call.emit_shared({}, call.types().i32(), type);
}

}  // namespace hopacsota::core::eval
