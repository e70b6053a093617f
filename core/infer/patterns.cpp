// The types of top-down patterns, and what their clauses bind.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

using syntax::PatternKind;

/// No part of a pattern sees these, but for its guard.
struct Checker::ClauseBindings {
  using Binding = std::pair<Name, const Type*>;
  boost::container::small_vector<Binding, 4> terms;
  NameIndex index;
  TypeList types;
  std::vector<CaseRefinement> refinements;
};

void Checker::bring_into_scope(const ClauseBindings& bindings) {
  for (const auto& [name, type] : bindings.terms) scopes_.bind(Space::term, name, {type});
  bind_types(view(bindings.types));
}

void Checker::clause(const syntax::Clause& clause, const Type* subject, const Type* result) {
  const std::uint32_t level = level_;
  const std::size_t equations = unifier_.equation_count();
  ClauseBindings bindings;
  pattern(clause.pattern, subject, bindings);
  if (!bindings.refinements.empty()) note(clause.body).refinements = store_.arena().copy(bindings.refinements);
  const Scopes::Block block(scopes_);
  bring_into_scope(bindings);
  term(clause.body, result);
  unifier_.forget_equations(equations);
  level_ = level;
}

void Checker::pattern(PatternId id, const Type* subject, ClauseBindings& bindings) {
  stack_.deeper([&] { dispatch(id, subject, bindings); });
}

void Checker::dispatch(PatternId id, const Type* subject, ClauseBindings& bindings) {
  const Range at = ast_->range(id);
  switch (ast_->kind(id)) {
    case PatternKind::wildcard: return;
    case PatternKind::unit: fit(at, subject, store_.unit()); return;
    case PatternKind::dyn: return pattern(ast_->get<syntax::DynPattern>(id).inner, subject, bindings);
    case PatternKind::union_case: return case_pattern(id, subject, bindings);
    case PatternKind::exists: return exists_pattern(id, subject, bindings);
    case PatternKind::record: return record_pattern(id, subject, bindings);
    case PatternKind::nominal: return nominal_pattern(id, subject, bindings);
    case PatternKind::default_literal: notes_->entry(id) = number(at, subject); return;
    case PatternKind::literal:
      fit(at, subject, store_.primitive(ast_->get<syntax::LiteralPattern>(id).value.type));
      return;
    case PatternKind::symbol:
      fit(at, subject, store_.named(Shape::symbol, ast_->get<syntax::SymbolPattern>(id).name));
      return;
    case PatternKind::variable: {
      const Name name = ast_->get<syntax::VariablePattern>(id).name;
      const std::uint32_t earlier = bindings.index.find(bindings.terms, name, &ClauseBindings::Binding::first);
      if (earlier == NameIndex::none) {
        bindings.terms.emplace_back(name, subject);
      } else {
        fit(at, bindings.terms[earlier].second, subject);
      }
      return;
    }
    case PatternKind::annotate: {
      const auto& node = ast_->get<syntax::AnnotatePattern>(id);
      fit(ast_->range(node.type), subject, type(node.type, Wildcards::allowed));
      return pattern(node.inner, subject, bindings);
    }
    case PatternKind::pair: {
      const Type* whole = as_shape(at, subject, Shape::pair, 2);
      pattern(ast_->get<syntax::PairPattern>(id).first, whole->parts[0], bindings);
      return pattern(ast_->get<syntax::PairPattern>(id).second, whole->parts[1], bindings);
    }
    case PatternKind::either:
      pattern(ast_->get<syntax::OrPattern>(id).left, subject, bindings);
      return pattern(ast_->get<syntax::OrPattern>(id).right, subject, bindings);
    case PatternKind::both:
      pattern(ast_->get<syntax::AndPattern>(id).left, subject, bindings);
      return pattern(ast_->get<syntax::AndPattern>(id).right, subject, bindings);
    case PatternKind::guard: {
      pattern(ast_->get<syntax::GuardPattern>(id).inner, subject, bindings);
      const Scopes::Block block(scopes_);
      bring_into_scope(bindings);
      term(ast_->get<syntax::GuardPattern>(id).condition, store_.primitive(Primitive::boolean));
      return;
    }
    case PatternKind::array: {
      const Type* element = as_shape(at, subject, Shape::array, 1)->parts[0];
      for (const PatternId each : (*ast_)[ast_->get<syntax::ArrayPattern>(id).elements])
        pattern(each, element, bindings);
      return;
    }
  }
}

/// A record that is already known may have more fields. Otherwise it has just those of the pattern.
void Checker::record_pattern(PatternId id, const Type* subject, ClauseBindings& bindings) {
  const Type* known = resolve(subject);
  std::vector<TypeStore::Entry> entries;
  NameIndex index;
  for (const syntax::FieldPattern& field : (*ast_)[ast_->get<syntax::RecordPattern>(id).fields]) {
    const Name name = field_name(field.field);
    const Type* type = store_.error();
    if (name && known->shape == Shape::record) {
      type = known->field(name);
      if (type == nullptr) type = report_absent("the record", name, ast_->range(id), known);
    } else if (name) {
      const std::uint32_t earlier = index.find(entries, name, [](const auto& entry) { return entry.field.name; });
      if (earlier == NameIndex::none)
        entries.push_back({{name, rank(entries.size())}, type = fresh()});
      else
        type = entries[earlier].type;
    }
    pattern(field.pattern, type, bindings);
  }
  if (known->shape != Shape::record) fit(ast_->range(id), subject, store_.record(entries));
}

void Checker::exists_pattern(PatternId id, const Type* subject, ClauseBindings& bindings) {
  const auto& node = ast_->get<syntax::ExistsPattern>(id);
  const auto written = (*ast_)[node.variables];
  const Type* whole = resolve(subject);
  if (whole->shape != Shape::exists) {
    whole = report_not("an existential type", ast_->range(id), whole);
  } else if (whole->parts.size() - 1 != written.size()) {
    whole = report(ErrorCode::type_mismatch, ast_->range(id),
                   fmt::format("the existential hides {} types, and the pattern names {}", whole->parts.size() - 1,
                               written.size()),
                   whole);
  }
  const bool is_sound = whole->shape == Shape::exists;
  ++level_;
  TypeList variables;
  for (const syntax::TypeParameterId parameter : written) {
    const syntax::Identifier name = (*ast_)[parameter].name;
    if (scopes_.has_inner_type(name.name)) {
      report(ErrorCode::name_clash, name.at, fmt::format("a type named `{}` is already in scope", name.name.text()));
    }
    // The two sides of an or-pattern bind one variable.
    auto bound =
        std::ranges::find(bindings.types, name.name, [](const Type* each) { return each->variable()->spelling; });
    if (bound == bindings.types.end()) {
      const Variable* hidden = is_sound ? whole->parts[variables.size()]->variable() : nullptr;
      bound =
          bindings.types.insert(bound, is_sound ? store_.variable(name.name, hidden->kind, level_, hidden->constraints)
                                                : store_.variable(name.name, &star, level_));
    }
    variables.push_back(*bound);
  }
  if (is_sound) whole = store_.substitute(whole->parts.back(), whole->parts.first(written.size()), view(variables));
  pattern(node.inner, whole, bindings);
}

/// The subject's union if it is known, or else the one that the constructor of this name makes.
const Nominal* Checker::union_with_case(syntax::Identifier name, const Type* subject) {
  const Type* head = unifier_.spine(subject).head;
  if (head->shape != Shape::nominal && head->shape != Shape::error) {
    const Type* made = type_of(look_up(Space::term, name));
    made = made != nullptr ? resolve(made) : store_.unit();
    while (made->shape == Shape::forall || made->shape == Shape::function) made = resolve(made->parts[1]);
    head = unifier_.spine(made).head;
  }
  if (head->shape == Shape::nominal && as_nominal(head->nominal).is_union) return &as_nominal(head->nominal);
  report_not("a union", name.at, head);
  return nullptr;
}

/// The union that the module's constructor makes. If that is private, the subject must be a union of the module's.
const Nominal* Checker::union_in_module(const syntax::CasePattern& node, const Type* subject, Range at) {
  const Type* owner = type(node.module, nullptr, Use::head);
  if (owner->shape != Shape::module) {
    report_not("a module", ast_->range(node.module), owner);
    return nullptr;
  }
  const Global* member = owner->module->find(Space::term, node.name);
  if (member != nullptr && member->sort == GlobalKind::constructor) return as_constructor(member).nominal;
  const Type* head = unifier_.spine(subject).head;
  if (member == nullptr && head->shape == Shape::nominal && as_nominal(head->nominal).is_union &&
      owner->module->find(Space::type, head->nominal->name) == head->nominal)
    return &as_nominal(head->nominal);
  report_absent("the module", node.name, at);
  return nullptr;
}

TypeList Checker::arguments_of(const Nominal& nominal, const Type* subject, Range at) {
  Spine known = unifier_.spine(subject);
  if (known.head == nominal.type && known.arguments.size() == nominal.parameters.size()) return known.arguments;
  TypeList arguments = fresh_for(nominal.parameters);
  fit(at, subject, store_.apply(nominal.type, view(arguments)));
  return arguments;
}

void Checker::case_pattern(PatternId id, const Type* subject, ClauseBindings& bindings) {
  const auto& node = ast_->get<syntax::CasePattern>(id);
  const Range at = ast_->range(id);
  const Nominal* nominal =
      node.module == TypeId::none ? union_with_case({node.name, at}, subject) : union_in_module(node, subject, at);
  if (nominal == nullptr) return pattern(node.payload, store_.error(), bindings);
  const TypeList arguments = arguments_of(*nominal, subject, at);
  const Type* payload = nominal->body->field(node.name);
  if (payload == nullptr) {
    payload = report_absent(fmt::format("the union `{}`", nominal->name.text()), node.name, at);
    suggest_field(node.name, nominal->body);
  } else if (std::ranges::find(nominal->generalized_cases, node.name) != nominal->generalized_cases.end()) {
    return generalized_case(id, subject, payload, bindings);
  }
  pattern(node.payload, store_.substitute(payload, nominal->parameters, view(arguments)), bindings);
}

Checker::OpenCase Checker::open_case(const Type* constructor) {
  TypeList declared;
  TypeList variables;
  for (; constructor->shape == Shape::forall; constructor = constructor->parts[1]) {
    const Variable* variable = constructor->parts[0]->variable();
    declared.push_back(variable);
    variables.push_back(made_up_variable(variable->kind, variable->constraints));
  }
  constructor = store_.substitute(constructor, view(declared), view(variables));
  if (constructor->shape != Shape::function) return {variables, store_.unit(), constructor};
  return {variables, constructor->parts[0], constructor->parts[1]};
}

void Checker::generalized_case(PatternId id, const Type* subject, const Type* constructor, ClauseBindings& bindings) {
  ++level_;
  const auto [variables, payload, result] = open_case(constructor);
  bindings.refinements.push_back({require_known(ast_->range(id), subject), store_.arena().copy(variables), result});
  pattern(ast_->get<syntax::CasePattern>(id).payload, payload, bindings);
  if (!unifier_.unify(subject, result, true)) report(unifier_.problem(subject, result), ast_->range(id));
}

void Checker::nominal_pattern(PatternId id, const Type* subject, ClauseBindings& bindings) {
  const auto& node = ast_->get<syntax::NominalPattern>(id);
  const Range at = ast_->range(node.nominal);
  const Type* head = unifier_.spine(type(node.nominal, nullptr)).head;
  if (head->shape != Shape::nominal || as_nominal(head->nominal).is_union) {
    return pattern(node.inner, report_not("a nominal that is no union", at, head), bindings);
  }
  const Nominal& nominal = as_nominal(head->nominal);
  const TypeList arguments = arguments_of(nominal, subject, at);
  pattern(node.inner, store_.substitute(nominal.body, nominal.parameters, view(arguments)), bindings);
}

}  // namespace hopacsota::core::infer
