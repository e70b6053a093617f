// What lives in memory at run time: arrays and layouts.

#include "core/eval/builtins/builtins.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

Variable& expect_variable(Evaluator& evaluator, Value* value, Sort sort, std::string_view phrase) {
  auto* variable = value->as<Variable>();
  if (variable == nullptr || !variable->type.is(sort)) evaluator.fail_expecting(phrase, value);
  return *variable;
}

Variable& array_argument(const Call& call, std::size_t index) {
  return expect_variable(call.evaluator, call.term(index), Sort::array, "an array");
}

Value* integer_argument(const Call& call, std::size_t index) {
  Value* value = call.term(index);
  call.primitive_type(value, is_integer, "an integer");
  return value;
}

Value* element_for(Evaluator& evaluator, Type array, Value* value) {
  value = dyn(evaluator, value);
  evaluator.require_same(array.inner(), evaluator.type_of(value), "the array holds elements of another type");
  return value;
}

Type field_type(Evaluator& evaluator, Type record, Name name) {
  const auto index =
      evaluator.expect(record, Sort::record, "a layout that holds a record, to have fields").shape().find(name);
  if (!index) evaluator.fail_absent(name, record.shape(), show_briefly(evaluator.code(), record));
  return record.members()[*index];
}

Statement field_read(Name name) { return {.operation = Operation::read_field, .detail = name.word()}; }

Value* to_layout(const Call& call, Layout layout) {
  Value* value = dyn(call.evaluator, call.term(0));
  const Type type = call.types().layout(call.evaluator.type_of(value), layout);
  return call.emit({value}, type, type);
}

}  // namespace

Value* evaluate_array(Evaluator& evaluator, const lowered::Array& node, Frame frame) {
  const Type type = evaluator.expect(evaluator.evaluate(node.type, frame), Sort::array, "an array type");
  Builder& builder = evaluator.builder();
  SmallVector<Argument> elements;
  for (const lowered::TermId element : evaluator.code()[node.elements]) {
    elements.push_back({builder.atoms_of(element_for(evaluator, type, evaluator.evaluate(element, frame)))});
  }
  return builder.emit(
      {.operation = Operation::array_literal, .subject = type.inner(), .arguments = builder.keep(elements)}, {}, type);
}

Value* builtin::array_create(const Call& call) {
  const Type element = call.type(0);
  return call.emit({integer_argument(call, 1)}, call.types().array(element), element);
}

Value* builtin::array_length(const Call& call) {
  const Type type = call.integer_type(0);
  return call.emit_shared({&array_argument(call, 1)}, type, type);
}

Value* builtin::array_index(const Call& call) {
  Variable& array = array_argument(call, 0);
  return call.emit({&array, integer_argument(call, 1)}, array.type.inner());
}

Value* builtin::array_index_set(const Call& call) {
  Variable& array = array_argument(call, 0);
  Value* index = integer_argument(call, 1);
  return call.emit({&array, index, element_for(call.evaluator, array.type, call.term(2))}, call.types().unit());
}

Value* builtin::array_fetch_add(const Call& call) {
  Variable& array = array_argument(call, 0);
  const Type element = array.type.inner();
  if (!element.is(Primitive::i32) && !element.is(Primitive::u32) && !element.is(Primitive::i64) &&
      !element.is(Primitive::u64))
    call.evaluator.fail_expecting("an array of i32, u32, i64 or u64", &array);
  Value* index = integer_argument(call, 1);
  return call.emit({&array, index, element_for(call.evaluator, array.type, call.term(2))}, element);
}

Value* builtin::assign(const Call& call) {
  const auto [target, value] = call.terms<2>();
  const Type type = call.evaluator.expect<Variable>(target, "a run-time variable, such as `~x` binds").type;
  call.evaluator.require_same(type, call.evaluator.type_of(value), "this variable is assigned a value of another type");
  Value* result =
      call.emit({target, value->form == Form::literal ? value : dyn(call.evaluator, value)}, call.types().unit());
  call.evaluator.builder().forget_results();
  return result;
}

Value* builtin::layout_to_heap_refs(const Call& call) { return to_layout(call, Layout::heap_refs); }
Value* builtin::layout_to_stack_refs(const Call& call) { return to_layout(call, Layout::stack_refs); }
Value* builtin::layout_to_heap(const Call& call) { return to_layout(call, Layout::heap); }
Value* builtin::layout_to_heap_mutable(const Call& call) { return to_layout(call, Layout::heap_mutable); }
Value* builtin::layout_to_stack_mutable(const Call& call) { return to_layout(call, Layout::stack_mutable); }

Value* builtin::layout_index(const Call& call) {
  Variable& layout = expect_variable(call.evaluator, call.term(0), Sort::layout, "a layout");
  const Type inner = layout.type.inner();
  if (layout.type.layout() != Layout::heap) return call.emit({&layout}, inner);
  if (!inner.is(Sort::record)) return call.emit_shared({&layout}, inner);
  return call.heap.record(inner.shape(), [&](std::size_t index) {
    return call.evaluator.builder().emit_shared(field_read(inner.shape().name(index)), {&layout},
                                                inner.members()[index]);
  });
}

Value* read_field(Evaluator& evaluator, Variable& layout, Name field) {
  return evaluator.builder().emit(field_read(field), {&layout}, field_type(evaluator, layout.type.inner(), field));
}

Value* evaluate_mutable_set(Evaluator& evaluator, const lowered::MutableSet& node, Frame frame) {
  evaluator.move_to(node.at);
  Variable& layout =
      expect_variable(evaluator, evaluator.evaluate(node.target, frame), Sort::layout, "a mutable layout");
  if (layout.type.layout() == Layout::heap) evaluator.fail_expecting("a mutable layout", &layout);
  constexpr std::size_t path_start = 2;
  SmallVector<Argument> arguments(path_start);
  for (const lowered::TermId key : evaluator.code()[node.path]) {
    arguments.push_back({{}, lowered::PieceKind::text, evaluator.expect_symbol(evaluator.evaluate(key, frame)).word()});
  }
  Type type = layout.type.inner();
  for (const Argument& key : arguments.view().subspan(path_start)) type = field_type(evaluator, type, key.text());
  Value* value = with_ranks_of(evaluator, dyn(evaluator, evaluator.evaluate(node.value, frame)), type);
  evaluator.require_same(type, evaluator.type_of(value), "the layout holds another type there");

  Builder& builder = evaluator.builder();
  arguments[0] = {builder.atoms_of(&layout)};
  arguments[1] = {builder.atoms_of(value)};
  return builder.emit({.operation = Operation::write_field, .arguments = builder.keep(arguments)}, {},
                      evaluator.types().unit());
}

}  // namespace hopacsota::core::eval
