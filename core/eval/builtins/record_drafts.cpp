// Records under many updates, in one term or in a chain of them. A draft takes each in constant time.

#include "core/eval/builtins/builtins.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

Record* record_from(Evaluator& evaluator, std::vector<DraftFields::Entry> entries) {
  evaluator.charge(entries.size());
  std::ranges::sort(entries, [](const auto& left, const auto& right) {
    return Field{left.name, left.rank}.precedes({right.name, right.rank});
  });
  SmallVector<Field> fields;
  for (const DraftFields::Entry& entry : entries) fields.push_back({entry.name, entry.rank});
  return evaluator.heap().record(evaluator.types().shape(fields.view()),
                                 [&](std::size_t index) { return entries[index].member; });
}

void set_in_draft(Evaluator& evaluator, DraftFields& fields, const DraftFields::Entry& entry) {
  // A change takes far more memory than a step does.
  constexpr std::size_t steps_per_change = 8;
  evaluator.charge(steps_per_change);
  fields.set(entry);
}

}  // namespace

Value* read_draft(Evaluator& evaluator, const DraftFields& fields, Name name) {
  if (const DraftFields::Entry* entry = fields.find(name)) return entry->member;
  Value* record = record_from(evaluator, fields.entries());
  evaluator.fail_absent(name, record->get<Record>().shape, show_briefly(evaluator.code(), record));
}

Value* update_by_draft(Evaluator& evaluator, const lowered::Record& node, Frame frame, Value* base) {
  DraftFields fields = base != nullptr && base->form == Form::draft ? *base->get<Draft>().fields : DraftFields();
  if (auto* record = base != nullptr ? base->as<Record>() : nullptr) {
    for (std::size_t index = 0; index < record->shape.size(); ++index) {
      const Field& field = record->shape.fields()[index];
      set_in_draft(evaluator, fields, {field.name, field.rank, record->members()[index]});
    }
  }
  for (const lowered::FieldUpdate& change : evaluator.code()[node.updates]) {
    const Name name = evaluate_field_name(evaluator, change.field, frame);
    if (change.modifies && fields.find(name) == nullptr) evaluator.move_to(change.field.at);
    Value* old = change.modifies ? read_draft(evaluator, fields, name) : nullptr;
    Value* value = evaluator.evaluate(change.value, frame);
    if (old != nullptr) value = evaluator.apply(value, old);
    set_in_draft(evaluator, fields, {name, evaluator.program().rank(fields.size()), value});
  }
  if (node.drafts != 0) return evaluator.heap().draft(std::move(fields));

  tsl::robin_set<Name> removed;
  for (const lowered::FieldName& removal : evaluator.code()[node.removals])
    removed.insert(evaluate_field_name(evaluator, removal, frame));
  std::vector<DraftFields::Entry> entries = fields.entries();
  std::erase_if(entries, [&](const DraftFields::Entry& entry) { return removed.contains(entry.name); });
  return record_from(evaluator, std::move(entries));
}

}  // namespace hopacsota::core::eval
