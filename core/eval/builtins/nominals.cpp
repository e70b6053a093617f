// Nominals, and the prototypes that dispatch on them.

#include "core/eval/builtins/builtins.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

/// Puts the fields of each record in the order that the type has them.
Value* aligned(Evaluator& evaluator, Value* value, Type type) {
  const auto part = [&](Value* inner, Type wanted) {
    return evaluator.deeper([&] { return aligned(evaluator, inner, wanted); });
  };
  if (!evaluator.program().dialect.aligns_records || evaluator.type_of(value) == type) return value;
  if (auto* pair = value->as<Pair>(); pair != nullptr && type.is(Sort::pair)) {
    Value* first = part(pair->first, type.first());
    return evaluator.heap().pair(first, part(pair->second, type.second()));
  }
  auto* record = value->as<Record>();
  if (record == nullptr || !type.is(Sort::record) || record->shape.size() != type.shape().size() ||
      !std::ranges::all_of(type.shape().fields(),
                           [&](const Field& field) { return record->find(field.name) != nullptr; }))
    return value;
  return evaluator.heap().record(type.shape(), [&](std::size_t index) {
    return part(record->find(type.shape().name(index)), type.members()[index]);
  });
}

Value* construct_case(Evaluator& evaluator, Value* value, Type type, Type cases) {
  auto* tagged = &evaluator.expect<Pair>(value, "a pair of a case's symbol and its value");
  const Name name = evaluator.expect_symbol(tagged->first);
  const Type payload = evaluator.type_of(tagged->second);
  const auto index = cases.shape().find(name);
  if (!index) {
    if (!evaluator.program().dialect.drops_uninhabited_cases || !is_uninhabited(evaluator, payload))
      evaluator.fail_absent(name, cases.shape(), show_briefly(evaluator.code(), cases));
    const Name message = evaluator.program().name("spiral: union case ruled out by partial evaluation");
    return evaluator.builder().emit(Statement::of(Builtin::fail_with, type),
                                    {evaluator.heap().literal(Literal::of_string(message))}, type);
  }
  const Type wanted = cases.members()[*index];
  if (payload != wanted && !differ_only_in_indices(evaluator, wanted, payload)) {
    Value* ordered = aligned(evaluator, tagged->second, wanted);
    evaluator.require_same(wanted, evaluator.type_of(ordered), "this case of the union holds another type");
    tagged = &evaluator.heap().pair(tagged->first, ordered)->get<Pair>();
  }
  return evaluator.heap().union_case(tagged, type, cases);
}

const lowered::Instance* instance_of(Evaluator& evaluator, lowered::PrototypeId prototype, Type type) {
  if (type == evaluator.program().erased_index) fail_on_erased_index(evaluator);
  const Type head = evaluator.expect(type.head(), Sort::nominal, "a nominal or a union");
  const auto& instances = evaluator.code()[head.nominal()].instances;
  const auto found = std::ranges::find(instances, prototype, &lowered::Instance::prototype);
  return found == instances.end() ? nullptr : &*found;
}

lowered::PrototypeId expect_prototype(Evaluator& evaluator, Value* value) {
  const lowered::Code& code = evaluator.code();
  if (value->form == Form::forall) {
    lowered::TermId body = value->get<Closure>().lambda->body;
    while (code.get(body).kind == lowered::TermKind::forall) body = code[code.get<lowered::Forall>(body).lambda].body;
    if (code.get(body).kind == lowered::TermKind::prototype) return code.get<lowered::Prototype>(body).prototype;
  }
  evaluator.fail_expecting("a prototype", value);
}

}  // namespace

Value* construct(Evaluator& evaluator, Value* value, Type type) {
  const Type opened = evaluator.open(type);
  if (opened.is(Sort::union_of)) return construct_case(evaluator, value, type, opened);
  value = aligned(evaluator, with_ranks_of(evaluator, value, {}), opened);
  evaluator.require_same(opened, evaluator.type_of(value), "this nominal wraps another type");
  return evaluator.heap().nominal(value, type);
}

Value* find_instance(Evaluator& evaluator, lowered::PrototypeId prototype, Type type) {
  if (type.is(Sort::applied)) {
    return evaluator.apply(evaluator.deeper([&] { return find_instance(evaluator, prototype, type.first()); }),
                           type.second());
  }
  const lowered::Instance* instance = instance_of(evaluator, prototype, type);
  if (instance == nullptr)
    evaluator.fail_with_type(ErrorCode::absent_instance, "the prototype has no instance for this type", type);
  return evaluator.nested([&] { return evaluator.evaluate(instance->body, {}); });
}

Value* builtin::nominal_create(const Call& call) {
  Value* value = call.term(0);
  return construct(call.evaluator, value, call.type(1));
}

Value* builtin::nominal_name(const Call& call) {
  const Type head = call.evaluator.expect(call.type(0).head(), Sort::nominal, "a nominal or a union");
  return call.heap.literal(Literal::of_string(call.evaluator.code()[head.nominal()].name));
}

Value* builtin::nominal_strip(const Call& call) {
  Value* value = call.term(0);
  if (value->form != Form::nominal || cases_of(value))
    call.evaluator.fail_expecting("a nominal that is no union", value);
  return value->get<Nominal>().inner;
}

Value* builtin::nominal_type_apply(const Call& call) {
  return call.heap.exists(std::array{call.evaluator.open(call.type(0))}, call.heap.unit());
}

Value* builtin::prototype_has(const Call& call) {
  const Type head = call.evaluator.expect(call.type(1).head(), Sort::nominal, "a nominal or a union");
  return call.heap.boolean(instance_of(call.evaluator, expect_prototype(call.evaluator, call.term(0)), head) !=
                           nullptr);
}

}  // namespace hopacsota::core::eval
