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
  const std::size_t errors = package_.diagnostics.size();
  const Type* made = nullptr;
  if (node.path.size == 0) {
    made = update_fields(node, nullptr, expected);
  } else {
    const Type* base = infer((*ast_)[node.path].front());
    const bool keeps_type = options_.dialect->updates_keep_types && node.removals.size == 0;
    if (keeps_type && base->shape == Shape::unknown && expected != nullptr &&
        (resolve(expected)->shape == Shape::record || wrapped_record(expected) != nullptr))
      base = resolve(fit(ast_->range(id), expected, base));
    const Type* fields = keeps_type && node.path.size == 1 ? wrapped_record(base) : nullptr;
    made = fields != nullptr ? update_nominal(node, base, fields) : update_path(node, 1, base, expected);
  }
  return fit(ast_->range(id), expected, package_.diagnostics.size() == errors ? made : store_.error());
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
  const auto updates = (*ast_)[node.updates];
  std::vector<Name> names;
  for (const syntax::FieldUpdate& update : updates) names.push_back(field_name(update.field));
  for (const syntax::FieldName& removal : (*ast_)[node.removals]) names.push_back(field_name(removal));
  if (expected != nullptr) expected = resolve(expected);

  Entries entries = entries_of(base);
  auto name = names.begin();
  for (; name != names.begin() + node.updates.size; ++name) {
    const syntax::FieldUpdate& update = updates[name - names.begin()];
    if (!*name) continue;
    // What is expected of a field says nothing about a value that is then replaced or removed.
    const bool is_guided = expected != nullptr && expected->shape == Shape::record &&
                           std::find(name + 1, names.end(), *name) == names.end();
    const Type* wanted = is_guided ? expected->field(*name) : nullptr;
    const auto entry = find(entries, *name);
    if (update.modifies) {
      const Type* old =
          entry != entries.end() ? entry->type : report_absent("the record", *name, update.field.name.at, base);
      wanted = or_fresh(wanted);
      term(update.value, store_.function(old, wanted));
    } else {
      wanted = term(update.value, wanted);
      if (entry != entries.end() && options_.dialect->updates_keep_types)
        require_same_sort(update, entry->type, wanted);
    }
    if (entry != entries.end()) {
      entry->type = wanted;
    } else {
      entries.push_back({{*name, rank(entries.size())}, wanted});
    }
  }
  for (; name != names.end(); ++name) {
    if (const auto entry = find(entries, *name); entry != entries.end()) entries.erase(entry);
  }
  return store_.record(entries);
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
