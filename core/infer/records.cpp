// The types of record terms: building, updating, reading and setting.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/checker.h"
#include "core/infer/show.h"

namespace hopacsota::core::infer {
namespace {

using Entries = std::vector<TypeStore::Entry>;

Entries entries_of(const Type* record) {
  Entries entries;
  for (std::size_t index = 0; record != nullptr && index < record->parts.size(); ++index) {
    entries.push_back({record->fields()[index], record->parts[index]});
  }
  return entries;
}

Entries::iterator find(Entries& entries, Name name) {
  return std::ranges::find(entries, name, [](const TypeStore::Entry& entry) { return entry.field.name; });
}

FieldTypes fields_of(const Type* record) {
  FieldTypes fields;
  for (std::size_t index = 0; record != nullptr && index < record->parts.size(); ++index) {
    fields.set({record->fields()[index].name, record->fields()[index].rank, record->parts[index]});
  }
  return fields;
}

Entries entries_of(const FieldTypes& fields) {
  Entries entries;
  entries.reserve(fields.size());
  for (const FieldTypes::Entry& entry : fields.entries()) entries.push_back({{entry.name, entry.rank}, entry.member});
  return entries;
}

}  // namespace

Name Checker::symbol_of(TermId key) {
  if (ast_->kind(key) == syntax::TermKind::symbol) return ast_->get<syntax::Symbol>(key).name;
  const Type* type = infer(key);
  if (type->shape == Shape::symbol) return type->name();
  report_not("a symbol", ast_->range(key), type);
  return {};
}

Name Checker::field_name(const syntax::FieldName& field) {
  return field.injected == TermId::none ? field.name.name : symbol_of(field.injected);
}

const Type* Checker::field_of(const Type* record, TermId key, Range at) {
  if (record->shape != Shape::record) return report_not("a record", at, record);
  const Name name = symbol_of(key);
  if (!name) return store_.error();
  const Type* field = record->field(name);
  return field != nullptr ? field : report_absent("the record", name, at, record);
}

const Type* Checker::record(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::Record>(id);
  const std::size_t errors = diagnostics_.size();
  const Type* made = nullptr;
  if (node.path.size == 0) {
    made = update_fields(node, nullptr, expected);
  } else {
    const Type* base = infer((*ast_)[node.path].front());
    const bool keeps_type = rules_.dialect->updates_keep_types && node.removals.size == 0;
    if (keeps_type && base->shape == Shape::unknown && expected != nullptr &&
        (resolve(expected)->shape == Shape::record || wrapped_record(expected) != nullptr))
      base = resolve(fit(ast_->range(id), expected, base));
    const Type* fields = keeps_type && node.path.size == 1 ? wrapped_record(base) : nullptr;
    made = fields != nullptr ? update_nominal(node, base, fields) : update_path(node, 1, base, expected);
  }
  return fit(ast_->range(id), expected, diagnostics_.size() == errors ? made : store_.error());
}

const Type* Checker::wrapped_record(const Type* type) {
  const Spine spine = unifier_.spine(type);
  if (spine.head->shape != Shape::nominal) return nullptr;
  const Nominal& nominal = as_nominal(spine.head->nominal);
  if (nominal.is_union || nominal.parameters.size() != spine.arguments.size()) return nullptr;
  const Type* inner = resolve(store_.substitute(nominal.body, nominal.parameters, view(spine.arguments)));
  return inner->shape == Shape::record ? inner : nullptr;
}

const Type* Checker::update_nominal(const syntax::Record& node, const Type* nominal, const Type* fields) {
  for (const syntax::FieldUpdate& update : (*ast_)[node.updates]) {
    const Name name = field_name(update.field);
    const Type* field = name ? fields->field(name) : store_.error();
    if (field == nullptr) field = report_absent("the record", name, update.field.name.at, fields);
    term(update.value, update.modifies ? store_.function(field, field) : field);
  }
  return nominal;
}

/// An update may change the arguments of a field's type, and not what they are given to.
void Checker::require_same_sort(const syntax::FieldUpdate& update, const Type* before, const Type* after) {
  const auto head_of = [&](const Type* type) {
    for (type = resolve(type); type->shape == Shape::layout || type->shape == Shape::apply;)
      type = resolve(type->parts[0]);
    return type;
  };
  const auto is_plain = [](const Type* head) {
    using enum Shape;
    return std::ranges::count(std::array{unit, primitive, Shape::symbol, nominal, Shape::pair, Shape::function,
                                         Shape::record, Shape::array},
                              head->shape) != 0;
  };
  const Type* old_head = head_of(before);
  const Type* new_head = head_of(after);
  if (!is_plain(old_head) || !is_plain(new_head)) return;
  const bool has_parts = !old_head->parts.empty() || old_head->shape == Shape::record;
  if (old_head->shape == new_head->shape && (has_parts || unifier_.unify(old_head, new_head))) return;
  report({ErrorCode::type_mismatch,
          {},
          fmt::format("this update gives `{}` another sort of type", update.field.name.name.text()),
          show(before),
          show(after),
          {"an update may change only the arguments of a field's type: build a new record"}},
         update.field.name.at);
}

/// `base` is the type of the first `depth` steps of the path.
const Type* Checker::update_path(const syntax::Record& node, std::size_t depth, const Type* base,
                                 const Type* expected) {
  const auto path = (*ast_)[node.path];
  if (base->shape != Shape::record) return report_not("a record", ast_->range(path[depth - 1]), base);
  if (depth == path.size()) return update_fields(node, base, expected);
  const Name name = symbol_of(path[depth]);
  if (!name) return store_.error();
  Entries entries = entries_of(base);
  const auto entry = find(entries, name);
  if (entry == entries.end()) return report_absent("the record", name, ast_->range(path[depth]), base);
  const Type* outer = expected != nullptr ? resolve(expected) : nullptr;
  const Type* inner = outer != nullptr && outer->shape == Shape::record ? outer->field(name) : nullptr;
  entry->type = stack_.deeper([&] { return update_path(node, depth + 1, resolve(entry->type), inner); });
  return store_.record(entries);
}

const Type* Checker::update_fields(const syntax::Record& node, const Type* base, const Type* expected) {
  std::vector<Name> names;
  for (const syntax::FieldUpdate& update : (*ast_)[node.updates]) names.push_back(field_name(update.field));
  for (const syntax::FieldName& removal : (*ast_)[node.removals]) names.push_back(field_name(removal));
  FieldTypes fields = fields_of(base);
  set_fields(node, names, fields, base, expected != nullptr ? resolve(expected) : nullptr);
  Entries entries = entries_of(fields);
  const std::span removed = std::span(names).subspan(node.updates.size);
  NameIndex index;
  std::erase_if(
      entries, [&](const TypeStore::Entry& entry) { return index.find(removed, entry.field.name) != NameIndex::none; });
  return store_.record(entries);
}

/// The names are those of the updates, and then of the removals. `base` is for an error to show.
void Checker::set_fields(const syntax::Record& node, std::span<const Name> names, FieldTypes& fields, const Type* base,
                         const Type* expected) {
  NameIndex index;
  for (std::uint32_t position = 0; position < node.updates.size; ++position) {
    const syntax::FieldUpdate& update = (*ast_)[node.updates][position];
    const Name name = names[position];
    if (!name) continue;
    // What is expected of a field says nothing about a value that is then replaced or removed.
    const bool is_guided =
        expected != nullptr && expected->shape == Shape::record && index.find(names, name) == position;
    const Type* wanted = is_guided ? expected->field(name) : nullptr;
    const FieldTypes::Entry* entry = fields.find(name);
    const Type* old = entry != nullptr ? entry->member : nullptr;
    if (update.modifies) {
      if (old == nullptr) old = report_absent("the record", name, update.field.name.at, base);
      wanted = or_fresh(wanted);
      term(update.value, store_.function(old, wanted));
    } else {
      wanted = term(update.value, wanted);
      if (old != nullptr && rules_.dialect->updates_keep_types) require_same_sort(update, old, wanted);
    }
    fields.set({name, rank(fields.size()), wanted});
  }
}

Local Checker::local_of(TermId id) const {
  if (ast_->kind(id) != syntax::TermKind::variable) return {};
  Local local = scopes_.find(Space::term, ast_->get<syntax::Variable>(id).name).local;
  if (local.draft != nullptr && local.draft->type == store_.error()) local.draft = nullptr;
  return local;
}

LocalDraft* Checker::update_draft(TermId id) {
  constexpr std::size_t wide = 32;
  const auto& node = ast_->get<syntax::Record>(id);
  if (node.path.size != 1 || node.removals.size != 0) return nullptr;
  const Local base = local_of((*ast_)[node.path].front());
  const Type* type = base.type != nullptr ? resolve(base.type) : store_.error();
  if (base.draft == nullptr && (type->shape != Shape::record || type->parts.size() < wide)) return nullptr;
  FieldTypes fields = base.draft != nullptr ? base.draft->fields : fields_of(type);
  std::vector<Name> names;
  for (const syntax::FieldUpdate& update : (*ast_)[node.updates]) {
    if (update.field.injected != TermId::none) return nullptr;
    if (update.modifies && fields.find(update.field.name.name) == nullptr) return nullptr;
    names.push_back(update.field.name.name);
  }
  const std::size_t errors = diagnostics_.size();
  set_fields(node, names, fields, nullptr, nullptr);
  drafts_.push_front({std::move(fields), diagnostics_.size() == errors ? nullptr : store_.error()});
  return &drafts_.front();
}

const Type* Checker::field_of_draft(const syntax::Apply& node) {
  if (ast_->kind(node.argument) != syntax::TermKind::symbol) return nullptr;
  const LocalDraft* draft = local_of(node.function).draft;
  const auto* entry = draft != nullptr ? draft->fields.find(ast_->get<syntax::Symbol>(node.argument).name) : nullptr;
  return entry != nullptr ? entry->member : nullptr;
}

const Type* Checker::type_of(LocalDraft& draft) {
  if (draft.type == nullptr) {
    Entries entries = entries_of(draft.fields);
    draft.type = store_.record(entries);
  }
  return draft.type;
}

const Type* Checker::mutable_set(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::MutableSet>(id);
  const Range at = ast_->range(id);
  const Type* result = fit(at, expected, store_.unit());
  const Type* target = infer(node.target);
  const bool is_mutable = target->shape == Shape::layout && target->layout() != Layout::heap;
  target = is_mutable ? target->parts[0] : report_not("a mutable layout", at, target);
  for (const TermId key : (*ast_)[node.path]) target = field_of(resolve(target), key, ast_->range(key));
  term(node.value, target);
  return result;
}

}  // namespace hopacsota::core::infer
