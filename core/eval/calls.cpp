// What becomes a call at run time: methods, closures and macros.

#include "core/eval/keys.h"
#include "core/eval/operations.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

Statement call_of(Evaluator& evaluator, Operation operation, sched::Label<Specialization> callee,
                  std::span<Variable* const> variables) {
  Builder& builder = evaluator.builder();
  return {.operation = operation,
          .detail = sched::to_word(callee.binding),
          .arguments = builder.keep(std::array{Argument{builder.atoms_of(variables)}})};
}

Value* call_other_backend(Evaluator& evaluator, Statement call, std::span<Variable* const> variables) {
  Heap& heap = evaluator.heap();
  const bool gives_number = evaluator.program().dialect.backend_join_gives_number;
  call.operation = Operation::call_other_backend;
  Value* number = evaluator.builder().emit(call, {}, gives_number ? evaluator.types().i32() : evaluator.types().unit());
  Value* list = heap.unit();
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    list = heap.pair(heap.variable((*variable)->number, (*variable)->type), list);
  }
  return gives_number ? heap.pair(number, list) : list;
}

Value* apply_closure(Evaluator& evaluator, Variable& closure, Value* argument) {
  argument = dyn(evaluator, argument);
  require_same_layout(evaluator, closure.type.first(), evaluator.type_of(argument),
                      "this closure takes an argument of another type");
  return evaluator.builder().emit({Operation::apply}, {&closure, argument}, closure.type.second());
}

}  // namespace

Value* apply_other(Evaluator& evaluator, Value* function, Value* argument) {
  if (auto* record = function->as<Record>()) {
    const Name name = evaluator.expect_symbol(argument);
    Value* member = record->find(name);
    if (member == nullptr) evaluator.fail_absent(name, record->shape, show_briefly(evaluator.code(), record));
    return member;
  }
  if (auto* variable = function->as<Variable>()) {
    if (variable->type.is(Sort::function)) return apply_closure(evaluator, *variable, argument);
    if (variable->type.is(Sort::layout)) return read_field(evaluator, *variable, evaluator.expect_symbol(argument));
  }
  if (auto* draft = function->as<Draft>())
    return read_draft(evaluator, *draft->fields, evaluator.expect_symbol(argument));
  if (function->form == Form::forall)
    evaluator.fail(ErrorCode::wrong_value, "a forall takes a type, and is given a term here");
  evaluator.fail_expecting("a function, a record or a layout", function);
}

Value* call_method(Evaluator& evaluator, const lowered::JoinPoint& node, Frame frame) {
  SmallVector<Value*> terms;
  for (const lowered::TermSlot slot : evaluator.code()[node.captures.terms]) terms.push_back(frame[slot]);
  SmallVector<Type> types;
  for (const lowered::TypeSlot slot : evaluator.code()[node.captures.types]) types.push_back(frame[slot]);
  if (evaluator.program().dialect.erases_growing_indices)
    erase_grown_indices(evaluator, node, {types.data(), types.size()});
  KeyWriter writer(evaluator, sched::to_word(&node), node.backend ? node.backend : evaluator.backend());
  writer.write_or_fail(terms.view(), types.view());

  const auto [label, answer] = evaluator.body().await(evaluator.program().methods, writer.key(), evaluator.site());
  const Statement call = call_of(evaluator, Operation::call_method, label, writer.variables());
  if (node.backend) return call_other_backend(evaluator, call, writer.variables());
  return evaluator.builder().emit(call, {}, Type(answer));
}

Value* convert_closure(Evaluator& evaluator, Closure& function) {
  const Type type = evaluator.expect(evaluator.type_of(&function), Sort::function, "a function type as the annotation");
  KeyWriter writer(evaluator, type.word(), evaluator.backend());
  writer.write_or_fail(std::array<Value*, 1>{&function}, {});
  if (type.form() == FunctionForm::pointer && !writer.variables().empty()) {
    evaluator.fail(ErrorCode::wrong_value, "a function pointer cannot capture run-time variables");
  }
  const auto label = evaluator.body().fork(evaluator.program().closures, writer.key(), evaluator.site());
  return evaluator.builder().emit_shared(call_of(evaluator, Operation::make_closure, label, writer.variables()), {},
                                         type);
}

Value* evaluate_macro(Evaluator& evaluator, const lowered::Macro& node, Frame frame) {
  using lowered::PieceKind;
  evaluator.move_to(node.at);
  Builder& builder = evaluator.builder();
  Statement macro{Operation::macro};
  const bool is_kept = builder.needs_arguments(macro);
  SmallVector<Argument> arguments;
  for (const lowered::MacroPiece& piece : evaluator.code()[node.pieces]) {
    Argument argument{{}, piece.kind, piece.text.word()};
    if (piece.kind == PieceKind::type || piece.kind == PieceKind::type_literal) {
      const Type type = evaluator.evaluate(piece.type, frame);
      argument.content = (piece.kind == PieceKind::type ? type : evaluator.open_to_literal(type)).word();
    } else if (piece.kind != PieceKind::text) {
      Value* value = dyn(evaluator, evaluator.evaluate(piece.term, frame));
      if (is_kept) argument.atoms = builder.atoms_of(value);
    }
    if (is_kept) arguments.push_back(argument);
  }
  macro.arguments = builder.keep(arguments);
  return builder.emit(macro, {}, evaluator.evaluate(node.type, frame));
}

}  // namespace hopacsota::core::eval
