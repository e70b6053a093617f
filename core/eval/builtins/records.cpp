#include "core/eval/builtins/builtins.h"
#include "core/eval/values/fields.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

using Members = Fields<Value*>;

Record* make_record(Evaluator& evaluator, const Members& members) {
  evaluator.charge(members.size() / 4);
  return evaluator.heap().record(members.shape(evaluator.types()),
                                 [&](std::size_t index) { return members.members()[index]; });
}

Value* update(Evaluator& evaluator, const lowered::Record& node, Frame frame, Members&& members) {
  for (const lowered::FieldUpdate& change : evaluator.code()[node.updates]) {
    const Name name = evaluate_field_name(evaluator, change.field, frame);
    Value* value = nullptr;
    if (!change.modifies) {
      value = evaluator.evaluate(change.value, frame);
    } else if (Value** old = members.find(name)) {
      value = evaluator.apply(evaluator.evaluate(change.value, frame), *old);
    } else {
      evaluator.move_to(change.field.at);
      Value* record = make_record(evaluator, members);
      evaluator.fail_absent(name, record->get<Record>().shape, show_briefly(evaluator.code(), record));
    }
    members.set({name, evaluator.program().rank(members.size())}, value);
  }
  for (const lowered::FieldName& removal : evaluator.code()[node.removals])
    members.remove(evaluate_field_name(evaluator, removal, frame));
  return make_record(evaluator, members);
}

Value* update_at(Evaluator& evaluator, const lowered::Record& node, Frame frame, Value* value,
                 std::span<const lowered::TermId> path) {
  auto& record = evaluator.expect<Record>(value, "a record");
  if (path.empty()) return update(evaluator, node, frame, Members(record.shape, record.members()));
  Value* key = evaluator.evaluate(path[0], frame);
  Value* inner = evaluator.deeper(
      [&] { return update_at(evaluator, node, frame, apply_other(evaluator, &record, key), path.subspan(1)); });
  const Name name = key->get<SymbolValue>().name;
  return evaluator.heap().record(record.shape, [&](std::size_t index) {
    return record.shape.name(index) == name ? inner : record.members()[index];
  });
}

template <class Member>
Fields<Member> reranked(Shape shape, std::span<const Member> members, Type like) {
  Fields<Member> fields;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const auto other = like.shape().find(shape.name(index));
    fields.set(other ? like.shape().fields()[*other] : shape.fields()[index], members[index]);
  }
  return fields;
}

/// Calls a function on each field of a record, as `{key value}`, or with a state as `{state key value}`.
class FieldVisitor {
 public:
  FieldVisitor(const Call& call, Value* visitor, Value* subject)
      : record(call.evaluator.expect<Record>(subject, "a record")),
        call_(call),
        function_(visitor),
        key_(call.evaluator.program().name("key")),
        value_(call.evaluator.program().name("value")) {}

  std::size_t size() const { return record.shape.size(); }
  Value* visit(std::size_t index) const { return visit(index, Members(), size()); }
  Value* visit(std::size_t index, Value* state, Word state_rank) const {
    Members members;
    members.set({call_.evaluator.program().name("state"), call_.evaluator.program().rank(state_rank)}, state);
    return visit(index, std::move(members), size() + 1);
  }

  Record& record;

 private:
  Value* visit(std::size_t index, Members&& members, std::size_t key_rank) const {
    const Program& program = call_.evaluator.program();
    members.set({key_, program.rank(key_rank)}, call_.heap.symbol(record.shape.name(index)));
    members.set({value_, program.rank(key_rank + 1)}, record.members()[index]);
    return call_.evaluator.apply(function_, make_record(call_.evaluator, members));
  }

  const Call& call_;
  Value* function_;
  Name key_;
  Name value_;
};

Type record_type(const Call& call, std::size_t argument) {
  return call.evaluator.expect(call.type(argument), Sort::record, "a record type");
}

void expect_unit(const Call& call, Value* value) {
  if (value->form != Form::unit) call.evaluator.fail_expecting("the unit value", value);
}

}  // namespace

Name evaluate_field_name(Evaluator& evaluator, const lowered::FieldName& field, Frame frame) {
  return field.name ? field.name : evaluator.expect_symbol(evaluator.evaluate(field.injected, frame));
}

Value* evaluate_record(Evaluator& evaluator, const lowered::Record& node, Frame frame) {
  evaluator.move_to(node.at);
  const auto path = evaluator.code()[node.path];
  constexpr std::uint32_t many = 32;
  const bool has_many_updates = node.updates.size > many || node.drafts > many;
  if (path.empty())
    return has_many_updates ? update_by_draft(evaluator, node, frame, nullptr) : update(evaluator, node, frame, {});
  Value* base = evaluator.evaluate(path[0], frame);
  if (base->form == Form::draft || (has_many_updates && base->form == Form::record && path.size() == 1))
    return update_by_draft(evaluator, node, frame, base);
  if (auto* nominal = base->as<Nominal>();
      nominal != nullptr && path.size() == 1 && evaluator.program().dialect.updates_keep_types)
    return construct(evaluator, update_at(evaluator, node, frame, nominal->inner, {}), nominal->type);
  return update_at(evaluator, node, frame, base, path.subspan(1));
}

Value* evaluate_module(Evaluator& evaluator, const lowered::Module& node) {
  const auto members = evaluator.code()[node.members];
  SmallVector<Field> fields;
  for (const lowered::Member& member : members)
    fields.push_back({member.name, evaluator.program().rank(members.size())});
  return evaluator.heap().record(evaluator.types().shape(fields.view()),
                                 [&](std::size_t index) { return evaluator.evaluate(members[index].value, {}); });
}

// The copy is made even if no rank changes: it is another object, so the operation that made the record is no tail.
Value* with_ranks_of(Evaluator& evaluator, Value* value, Type like) {
  auto* record = value->as<Record>();
  if (record == nullptr || evaluator.program().dialect.field_order != FieldOrder::declared) return value;
  if (like && like.is(Sort::record) && like.shape() != record->shape) {
    return make_record(evaluator, reranked<Value*>(record->shape, record->members(), like));
  }
  return evaluator.heap().record(record->shape, [&](std::size_t index) { return record->members()[index]; });
}

Type with_ranks_of(Evaluator& evaluator, Type type, Type like) {
  if (!type.is(Sort::record) || !like.is(Sort::record) || type.shape() == like.shape()) return type;
  const Fields<Type> fields = reranked(type.shape(), type.members(), like);
  return evaluator.types().record(fields.shape(evaluator.types()), fields.members());
}

Value* apply_to_member(Evaluator& evaluator, Value* function, Type record, std::size_t index) {
  Value* forall = evaluator.apply(function, evaluator.heap().symbol(record.shape().name(index)));
  return evaluator.apply(forall, record.members()[index]);
}

Value* builtin::record_map(const Call& call) {
  const auto [function, record] = call.terms<2>();
  const FieldVisitor fields(call, function, record);
  return call.heap.record(fields.record.shape, [&](std::size_t index) { return fields.visit(index); });
}

Value* builtin::record_iter(const Call& call) {
  const auto [function, record] = call.terms<2>();
  const FieldVisitor fields(call, function, record);
  for (std::size_t index = 0; index < fields.size(); ++index) expect_unit(call, fields.visit(index));
  return call.heap.unit();
}

Value* builtin::record_filter(const Call& call) {
  const auto [function, record] = call.terms<2>();
  const FieldVisitor fields(call, function, record);
  Members kept;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (call.literal(fields.visit(index), Primitive::boolean, "a boolean literal").bits != 0) {
      kept.set(fields.record.shape.fields()[index], fields.record.members()[index]);
    }
  }
  return make_record(call.evaluator, kept);
}

Value* builtin::record_fold(const Call& call) {
  auto [function, state, record] = call.terms<3>();
  const FieldVisitor fields(call, function, record);
  for (std::size_t index = 0; index < fields.size(); ++index) state = fields.visit(index, state, fields.size());
  return state;
}

Value* builtin::record_fold_back(const Call& call) {
  auto [function, state, record] = call.terms<3>();
  const FieldVisitor fields(call, function, record);
  for (std::size_t index = fields.size(); index-- > 0;)
    state = fields.visit(index, state, fields.record.shape.fields()[index].rank);
  return state;
}

Value* builtin::record_length(const Call& call) {
  return call.heap.i32(call.evaluator.expect<Record>(call.term(0), "a record").shape.size());
}

Value* builtin::record_type_map(const Call& call) {
  Value* function = call.term(0);
  const Type record = record_type(call, 1);
  return call.heap.record(record.shape(),
                          [&](std::size_t index) { return apply_to_member(call.evaluator, function, record, index); });
}

Value* builtin::record_type_iter(const Call& call) {
  Value* function = call.term(0);
  const Type record = record_type(call, 1);
  for (std::size_t index = 0; index < record.shape().size(); ++index)
    expect_unit(call, apply_to_member(call.evaluator, function, record, index));
  return call.heap.unit();
}

Value* builtin::record_type_fold(const Call& call) {
  auto [function, state] = call.terms<2>();
  const Type record = record_type(call, 2);
  for (std::size_t index = 0; index < record.shape().size(); ++index) {
    state = apply_to_member(call.evaluator, call.evaluator.apply(function, state), record, index);
  }
  return state;
}

Value* builtin::record_type_fold_back(const Call& call) {
  auto [function, state] = call.terms<2>();
  const Type record = record_type(call, 2);
  for (std::size_t index = record.shape().size(); index-- > 0;) {
    state = call.evaluator.apply(apply_to_member(call.evaluator, function, record, index), state);
  }
  return state;
}

Value* builtin::record_type_length(const Call& call) { return call.heap.i32(record_type(call, 0).shape().size()); }

Value* builtin::record_type_try_find(const Call& call) {
  const Type record = record_type(call, 0);
  const auto index = record.shape().find(call.evaluator.expect_symbol(call.term(1)));
  return index ? call.evaluator.apply(call.term(2), record.members()[*index])
               : call.evaluator.apply(call.term(3), call.heap.unit());
}

}  // namespace hopacsota::core::eval
