#include <compare>

#include "core/base/utf16.h"
#include "core/base/utf8.h"
#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

std::partial_ordering order(Evaluator& evaluator, Literal left, Literal right) {
  if (is_float(left.type)) return left.as_float() <=> right.as_float();
  if (is_signed_integer(left.type)) return left.as_signed() <=> right.as_signed();
  const bool are_bytes = evaluator.program().strings_are_bytes;
  if (left.type == Primitive::character && are_bytes &&
      ((as_high_byte(left) && is_wide_character(right)) || (is_wide_character(left) && as_high_byte(right)))) {
    evaluator.fail(
        ErrorCode::out_of_range,
        "under the C backend a string's index gives one byte, and this compares it with a character of several");
  }
  if (left.type != Primitive::string || left.bits == right.bits) return left.bits <=> right.bits;
  if (are_bytes) return left.as_string().text() <=> right.as_string().text();
  return compare_utf16(left.as_string().text(), right.as_string().text()) <=> 0;
}

bool holds(Builtin comparison, std::partial_ordering ordering) {
  switch (comparison) {
    case Builtin::less: return std::is_lt(ordering);
    case Builtin::less_equal: return std::is_lteq(ordering);
    case Builtin::greater: return std::is_gt(ordering);
    case Builtin::greater_equal: return std::is_gteq(ordering);
    case Builtin::equal: return std::is_eq(ordering);
    default: return std::is_neq(ordering);
  }
}

/// What an equality or inequality with a run-time side is known to be; otherwise null.
Value* simplify_equality(Evaluator& evaluator, bool is_equal, Value* left, Value* right, Type type) {
  if (left->form == right->form) {
    // A float may be NaN, which differs from itself.
    const bool is_same = left->get<Variable>().number == right->get<Variable>().number && !type.is(is_float);
    return is_same ? evaluator.heap().boolean(is_equal) : nullptr;
  }
  if (!type.is(Primitive::boolean)) return nullptr;
  if (left->form == Form::literal) std::swap(left, right);
  if ((right->get<LiteralValue>().bits != 0) == is_equal) return left;
  return evaluator.builder().assumed(Builtin::not_equal, left->get<Variable>());
}

Value* compare_arguments(const Call& call) {
  const auto [left, right] = call.terms<2>();
  return compare(call.evaluator, call.builtin, left, right);
}

}  // namespace

Value* compare(Evaluator& evaluator, Builtin comparison, Value* left, Value* right) {
  const Type type = evaluator.type_of(left);
  evaluator.require_same(type, evaluator.type_of(right), "the two sides of this comparison have different types");
  if (!type.is(Sort::primitive)) evaluator.fail_expecting("a value of a primitive type", left);
  if (left->form == Form::literal && right->form == Form::literal) {
    return evaluator.heap().boolean(
        holds(comparison, order(evaluator, left->get<LiteralValue>().literal(), right->get<LiteralValue>().literal())));
  }
  if (comparison == Builtin::equal || comparison == Builtin::not_equal) {
    if (Value* known = simplify_equality(evaluator, comparison == Builtin::equal, left, right, type)) return known;
  }
  return evaluator.builder().emit_shared(Statement::of(comparison), {left, right}, evaluator.types().boolean());
}

Value* builtin::less(const Call& call) { return compare_arguments(call); }
Value* builtin::less_equal(const Call& call) { return compare_arguments(call); }
Value* builtin::greater(const Call& call) { return compare_arguments(call); }
Value* builtin::greater_equal(const Call& call) { return compare_arguments(call); }
Value* builtin::equal(const Call& call) { return compare_arguments(call); }
Value* builtin::not_equal(const Call& call) { return compare_arguments(call); }

}  // namespace hopacsota::core::eval
