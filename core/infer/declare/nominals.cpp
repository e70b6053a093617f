// Definitions of nominals and unions, and their constructors.

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>

#include "core/infer/declare/declarer.h"

namespace hopacsota::core::infer {

void Declarer::define_nominals(Definitions definitions) {
  std::vector<Nominal*> nominals;
  for (const Definition& definition : definitions) {
    const Scopes::Block block(scopes_);
    auto* nominal = nominals.emplace_back(new_global<Nominal>(GlobalKind::nominal, definition.name.name, &definition));
    nominal->parameters = store_.arena().copy(declare_all((*ast_)[definition.parameters]));
    nominal->kind = store_.kind_taking(nominal->parameters);
    nominal->type = store_.nominal(nominal);
    nominal->is_union = ast_->kind(definition.type) == syntax::TypeKind::union_of;
    nominal->body = nominal->is_union ? store_.record({}) : store_.error();
    define(Space::type, nominal);
  }
  tsl::robin_set<Name> cases;
  for (Nominal* nominal : nominals) {
    const Scopes::Block block(scopes_);
    bind_types(nominal->parameters);
    const TypeId body = nominal->definition->type;
    if (!nominal->is_union) {
      const Type* inner = type(body, Wildcards::refused);
      forbid_recursion(*nominal, inner, ast_->range(body));
      if (!unifier_.is_tainted()) nominal->body = inner;
      continue;
    }
    std::vector<Name> generalized;
    for (const syntax::UnionCase& each : (*ast_)[ast_->get<syntax::UnionType>(body).cases]) {
      if (each.generalized) generalized.push_back(each.name.name);
      if (cases.insert(each.name.name).second) continue;
      report(ErrorCode::name_clash, each.name.at,
             fmt::format("another union of this block has a case `{}`", each.name.name.text()));
    }
    nominal->generalized_cases = store_.arena().copy(generalized);
    nominal->body = union_cases(*nominal);
  }
  for (const Nominal* nominal : nominals) define_constructors(*nominal, !definitions.front().is_private);
  if (!rules_.dialect->erases_growing_indices) return;
  for (const Nominal* nominal : nominals) note_growing_index(*nominal);
}

const Type* Declarer::union_cases(const Nominal& nominal) {
  const auto& node = ast_->get<syntax::UnionType>(nominal.definition->type);
  std::vector<TypeStore::Entry> entries;
  for (const syntax::UnionCase& each : (*ast_)[node.cases]) {
    const Scopes::Block block(scopes_);
    if (each.generalized) scopes_.hide_local_types();
    const Type* payload = type(each.type, Wildcards::refused);
    if (each.generalized) {
      check_generalized_case(nominal, each, payload);
    } else if (node.layout == UnionLayout::stack) {
      forbid_recursion(nominal, payload, ast_->range(each.type));
    }
    entries.push_back({{each.name.name, rank(entries.size())}, payload});
  }
  return store_.record(entries);
}

void Declarer::check_generalized_case(const Nominal& nominal, const syntax::UnionCase& written, const Type* type) {
  const Range at = ast_->range(written.type);
  TypeList variables;
  for (; type->shape == Shape::forall; type = type->parts[1]) variables.push_back(type->parts[0]);
  const bool has_payload = type->shape == Shape::function;
  const Type* result = has_payload ? type->parts[1] : type;
  Spine spine = unifier_.spine(result);
  if (spine.head != nominal.type && spine.head->shape != Shape::error) {
    report(ErrorCode::malformed_nominal, at,
           fmt::format("the case `{}` must give a `{}`", written.name.name.text(), nominal.name.text()), result);
  }
  // Matching the case finds its variables from the result alone.
  require_used(view(variables), result, at);
  if (ast_->get<syntax::UnionType>(nominal.definition->type).layout == UnionLayout::heap) return;
  if (has_payload) spine.arguments.push_back(type->parts[0]);
  for (const Type* part : spine.arguments) forbid_recursion(nominal, part, at);
}

void Declarer::forbid_recursion(const Nominal& nominal, const Type* type, Range at) {
  const auto occurs = [&](const Type* part, const auto& recurse) -> bool {
    return part == nominal.type || store_.deeper([&] {
      return std::ranges::any_of(part->parts, [&](const Type* inner) { return recurse(inner, recurse); });
    });
  };
  if (!occurs(type, occurs)) return;
  report(ErrorCode::malformed_nominal, at,
         fmt::format("`{}` contains itself, which only a `union rec` may", nominal.name.text()));
}

void Declarer::define_constructors(const Nominal& nominal, bool is_exported) {
  const Type* made = store_.apply(nominal.type, nominal.parameters);
  const auto add = [&](Name name, const Type* payload, const syntax::UnionCase* union_case) {
    auto* constructor = new_global<Constructor>(GlobalKind::constructor, name, nominal.definition);
    constructor->nominal = &nominal;
    constructor->union_case = union_case;
    constructor->type = union_case != nullptr && union_case->generalized
                            ? payload
                            : store_.bind(Shape::forall, nominal.parameters,
                                          payload->shape == Shape::unit ? made : store_.function(payload, made));
    define(Space::term, constructor, is_exported);
  };
  if (!nominal.is_union) return add(nominal.name, nominal.body, nullptr);
  for (const syntax::UnionCase& each : (*ast_)[ast_->get<syntax::UnionType>(nominal.definition->type).cases]) {
    add(each.name.name, nominal.body->field(each.name.name), &each);
  }
}

}  // namespace hopacsota::core::infer
