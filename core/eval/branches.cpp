// Blocks, run-time branches and loops.

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

bool same_atom(const Atom& left, const Atom& right) {
  return left.is_variable == right.is_variable && left.bits == right.bits &&
         (left.is_variable || left.type == right.type);
}

/// Operations with blocks of their own are never the same.
bool same_operation(const Statement& left, const Statement& right) {
  return left.operation == right.operation && left.builtin == right.builtin && left.subject == right.subject &&
         left.detail == right.detail && left.arms.empty() &&
         std::ranges::equal(left.arguments, right.arguments, [](const Argument& one, const Argument& other) {
           return std::ranges::equal(one.atoms, other.atoms, same_atom);
         });
}

/// Of two values of one type.
bool same_value(Evaluator& evaluator, Value* left, Value* right) {
  if (left == right) return true;
  const auto* left_record = left->as<Record>();
  if (left_record != nullptr && left_record->shape != right->get<Record>().shape) return false;
  const Atoms left_atoms = evaluator.builder().atoms_of(left);
  return std::ranges::equal(left_atoms, evaluator.builder().atoms_of(right), same_atom);
}

bool is_literal(Value* value, bool wanted) {
  const auto* literal = value->as<LiteralValue>();
  return literal != nullptr && (literal->bits != 0) == wanted;
}

/// The result of a branch whose arms only name a boolean, as an operator; or null.
Value* as_boolean_operator(Evaluator& evaluator, Variable& condition, Value* on_true, Value* on_false) {
  const auto is_condition = [&](Value* value) {
    return value->form == Form::variable && value->get<Variable>().number == condition.number;
  };
  const auto emit = [&](Builtin builtin, Value* other) {
    return evaluator.builder().emit_shared(Statement::of(builtin), {&condition, other}, condition.type);
  };
  if (is_literal(on_true, false)) {
    if (is_literal(on_false, true)) return emit(Builtin::equal, on_true);
    return is_condition(on_false) ? evaluator.heap().boolean(false) : nullptr;
  }
  if (is_literal(on_true, true))
    return is_literal(on_false, false) || is_condition(on_false) ? &condition : emit(Builtin::bool_or, on_false);
  if (is_literal(on_false, false)) return is_condition(on_true) ? &condition : emit(Builtin::bool_and, on_true);
  return nullptr;
}

/// What a branch comes to if its arms are one statement each and it is not needed; otherwise null.
Value* simplify(Evaluator& evaluator, Variable& condition, const Evaluated& on_true, const Evaluated& on_false) {
  if (on_true.block.size() != 1 || on_false.block.size() != 1) return nullptr;
  const bool true_gives = on_true.block[0].operation == Operation::give;
  const bool false_gives = on_false.block[0].operation == Operation::give;
  if (true_gives && false_gives) {
    if (same_value(evaluator, on_true.value, on_false.value)) return on_true.value;
    return on_true.type == condition.type ? as_boolean_operator(evaluator, condition, on_true.value, on_false.value)
                                          : nullptr;
  }
  if (!same_operation(on_true.block[0], on_false.block[0])) return nullptr;
  Statement common = on_true.block[0];
  common.is_tail = false;
  return evaluator.builder().emit(common, {}, on_false.type);
}

Evaluated evaluate_arm(Evaluator& evaluator, Variable& condition, bool holds, lowered::TermId term, Frame frame) {
  const Builder::Scope scope = evaluator.builder().open();
  evaluator.builder().assume(Builtin::not_equal, condition, evaluator.heap().boolean(!holds));
  return close_term_block(evaluator, scope, evaluator.under_branch([&] { return evaluator.evaluate(term, frame); }));
}

Value* emit_block(const Call& call, Statement statement, const Evaluated& inside) {
  statement.arms = call.evaluator.builder().keep(std::array{Arm{inside.block}});
  return call.evaluator.builder().emit(statement, {}, inside.type);
}

Evaluated evaluate_unit_block(const Call& call, std::size_t argument) {
  const Evaluated inside = evaluate_block(call.evaluator, call.arguments[argument], call.frame);
  call.evaluator.require_same(call.types().unit(), inside.type, "this block must not return a value");
  return inside;
}

}  // namespace

Evaluated close_block(Evaluator& evaluator, Builder::Scope scope, Value* value) {
  value = dyn(evaluator, value);
  const Type type = evaluator.type_of(value);
  return {evaluator.builder().close(scope, value), type, value};
}

Evaluated close_term_block(Evaluator& evaluator, Builder::Scope scope, Value* value, Type like) {
  return close_block(evaluator, scope, with_ranks_of(evaluator, dyn(evaluator, value), like));
}

Evaluated evaluate_block(Evaluator& evaluator, lowered::TermId term, Frame frame, Type like) {
  const Builder::Scope scope = evaluator.builder().open();
  return close_term_block(evaluator, scope, evaluator.evaluate(term, frame), like);
}

Step branch_at_run_time(Evaluator& evaluator, Value* condition, lowered::TermId on_true, lowered::TermId on_false,
                        Frame frame) {
  auto* variable = condition->as<Variable>();
  if (variable == nullptr || !variable->type.is(Primitive::boolean))
    evaluator.fail_expecting("a boolean condition", condition);
  Builder& builder = evaluator.builder();
  if (Value* negation = builder.assumed(Builtin::not_equal, *variable))
    return Step::go_to(is_literal(negation, false) ? on_true : on_false);

  const Evaluated first = evaluate_arm(evaluator, *variable, true, on_true, frame);
  const Evaluated second = evaluate_arm(evaluator, *variable, false, on_false, frame);
  evaluator.require_same(with_ranks_of(evaluator, first.type, second.type), second.type,
                         "the two sides of this run-time branch have different types");
  if (Value* simpler = simplify(evaluator, *variable, first, second)) return {simpler};
  const Statement statement{.operation = Operation::branch,
                            .arms = builder.keep(std::array{Arm{first.block}, Arm{second.block}})};
  return {builder.emit(statement, {variable}, second.type)};
}

Value* builtin::while_loop(const Call& call) {
  const Evaluated condition = evaluate_block(call.evaluator, call.arguments[0], call.frame);
  if (condition.block.size() != 1 || condition.block[0].operation != Operation::call_method) {
    call.fail_malformed("a join point and nothing else as the condition, and then the loop's body");
  }
  call.evaluator.require_same(call.types().boolean(), condition.type, "the condition of this loop is no boolean");
  // What held before the loop may not hold on its second turn.
  if (call.evaluator.code().assigns) call.evaluator.builder().forget_results();
  Statement loop = Statement::of(call.builtin);
  loop.detail = condition.block[0].detail;
  loop.arguments = condition.block[0].arguments;
  return emit_block(call, loop, evaluate_unit_block(call, 1));
}

Value* builtin::do_block(const Call& call) {
  return emit_block(call, Statement::of(call.builtin), evaluate_unit_block(call, 0));
}

Value* builtin::indent_block(const Call& call) {
  return emit_block(call, Statement::of(call.builtin), evaluate_block(call.evaluator, call.arguments[0], call.frame));
}

}  // namespace hopacsota::core::eval
