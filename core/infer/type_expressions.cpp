// The types that type expressions denote, and their kinds.

#include <fmt/core.h>

#include "core/infer/checker.h"
#include "core/infer/show.h"

namespace hopacsota::core::infer {

using syntax::TypeKind;

const Type* Checker::type(TypeId id, Wildcards wildcards) {
  wildcards_ = wildcards;
  return type(id, &star);
}

/// Any kind will do if `kind` is null.
const Type* Checker::type(TypeId id, const Kind* kind, Use use) {
  ++work_.type_visits;
  const Type* result = stack_.deeper([&] { return dispatch(id, kind, use); });
  if (kind == nullptr || result->shape == Shape::error || store_.same(kind, store_.kind_of(result))) return result;
  report({ErrorCode::kind_mismatch,
          {},
          fmt::format("`{}` is of another kind than its place needs", show(result)),
          show(kind),
          show(store_.kind_of(result))},
         ast_->range(id));
  return store_.error();
}

const Type* Checker::dispatch(TypeId id, const Kind* kind, Use use) {
  const Range at = ast_->range(id);
  switch (ast_->kind(id)) {
    case TypeKind::unit: return store_.unit();
    case TypeKind::literal: return store_.literal(ast_->get<syntax::LiteralType>(id).value);
    case TypeKind::symbol: return store_.named(Shape::symbol, ast_->get<syntax::SymbolType>(id).name);
    case TypeKind::variable: return named_type(at, type_of(look_up(id)), use);
    case TypeKind::apply: return type_application(id, kind, use);
    case TypeKind::record: return record_type(ast_->get<syntax::RecordType>(id));
    case TypeKind::macro: return macro_type(ast_->get<syntax::MacroType>(id));
    case TypeKind::pair: {
      const Type* first = type(ast_->get<syntax::PairType>(id).first, &star);
      return store_.composite(Shape::pair, {first, type(ast_->get<syntax::PairType>(id).second, &star)});
    }
    case TypeKind::function: {
      const Type* domain = type(ast_->get<syntax::FunctionType>(id).domain, &star);
      return store_.function(domain, type(ast_->get<syntax::FunctionType>(id).range, &star));
    }
    case TypeKind::forall: {
      const auto& node = ast_->get<syntax::ForallType>(id);
      return quantified(Shape::forall, {&node.parameter, 1}, node.body);
    }
    case TypeKind::exists: {
      const auto& node = ast_->get<syntax::ExistsType>(id);
      return quantified(Shape::exists, (*ast_)[node.parameters], node.body);
    }
    // Only evaluation can tell this type, so inference gives all such types one stand-in.
    case TypeKind::of_term: resolve_names(ast_->get<syntax::TypeOfTerm>(id).term); return symbol("<term>");
    case TypeKind::wildcard:
      if (wildcards_ == Wildcards::allowed) return fresh(kind != nullptr ? kind : &star);
      return report(ErrorCode::annotation_needed, at, "nothing here can tell what `_` is: write the type out");
    case TypeKind::metavariable:
    case TypeKind::union_of: break;
  }
  return report(ErrorCode::misplaced_form, at, "this is no type of top-down code");
}

const Type* Checker::named_type(Range at, const Type* type, Use use) {
  if (type->shape == Shape::error) unifier_.set_tainted(true);
  if (type->shape != Shape::module || use == Use::head) return resolve(type);
  return report(ErrorCode::wrong_sort_of_name, at, "this is a module: pick a member");
}

const Type* Checker::type_application(TypeId id, const Kind* kind, Use use) {
  const auto& node = ast_->get<syntax::TypeApply>(id);
  const Range at = ast_->range(id);
  // A wildcard at the head takes its kind from what it is applied to.
  TypeId root = node.function;
  for (int steps = 0; steps < 16 && ast_->kind(root) == TypeKind::apply; ++steps) {
    root = ast_->get<syntax::TypeApply>(root).function;
  }
  if (ast_->kind(root) == TypeKind::wildcard) {
    const Type* argument = type(node.argument, nullptr);
    const Type* head = type(node.function, store_.arrow(store_.kind_of(argument), kind != nullptr ? kind : &star));
    return head->shape == Shape::error ? head : store_.apply(head, argument);
  }

  const Type* head = type(node.function, nullptr, Use::head);
  if (head->shape == Shape::error) return head;
  if (const Global* hidden = uncover_type(node)) head = hidden->type;
  if (head->shape == Shape::module) {
    const Type* key = type(node.argument, &star);
    if (key->shape != Shape::symbol) return report_not("a symbol", at, key);
    const Global* member = find_member(*head->module, node.function, key->name(), at);
    return member != nullptr ? named_type(at, member->type, use) : store_.error();
  }
  const Kind* head_kind = store_.kind_of(head);
  if (head_kind->is_star()) {
    return report(ErrorCode::kind_mismatch, ast_->range(node.function),
                  fmt::format("`{}` takes no further argument", show(head)));
  }
  const Type* argument = type(node.argument, head_kind->parameter);
  if (head->shape == Shape::lambda) return store_.substitute(head->parts[1], head->parts.first(1), {&argument, 1});
  return store_.apply(head, argument);
}

const Global* Checker::uncover_type(const syntax::TypeApply& node) {
  const Global*& named = notes_->entry(node.function);
  if (named == nullptr || named->hidden_type == nullptr || ast_->kind(node.argument) == TypeKind::symbol)
    return nullptr;
  return named = named->hidden_type;
}

const Type* Checker::record_type(const syntax::RecordType& node) {
  std::vector<TypeStore::Entry> entries;
  for (const syntax::FieldType& field : (*ast_)[node.fields]) {
    entries.push_back({{field.name.name, rank(entries.size())}, type(field.type, &star)});
  }
  return store_.record(entries);
}

const Type* Checker::macro_type(const syntax::MacroType& node) {
  TypeList parts;
  for (const syntax::MacroPiece& piece : (*ast_)[node.pieces]) {
    if (piece.kind == syntax::PieceKind::text) {
      parts.push_back(store_.named(Shape::text, piece.text));
    } else if (piece.type != TypeId::none) {
      parts.push_back(type(piece.type, &star));
    } else {
      return report(ErrorCode::misplaced_form, piece.at, "a macro that is a type cannot hold a term");
    }
  }
  return store_.composite(Shape::macro, view(parts));
}

const Type* Checker::quantified(Shape shape, std::span<const syntax::TypeParameterId> parameters, TypeId body) {
  const Scopes::Block block(scopes_);
  TypeList parts = declare_all(parameters);
  const Type* inner = type(body, &star);
  if (!parameters.empty()) require_used(view(parts), inner, (*ast_)[parameters.front()].name.at);
  parts.push_back(inner);
  return store_.composite(shape, view(parts));
}

const Kind* Checker::written_kind(syntax::KindId id) {
  if (id == syntax::KindId::star || id == syntax::KindId::unspecified) return &star;
  const syntax::KindArrow& arrow = (*ast_)[id];
  return stack_.deeper([&] { return store_.arrow(written_kind(arrow.domain), written_kind(arrow.range)); });
}

const Type* Checker::declare(syntax::TypeParameterId id, const Kind* kind) {
  const syntax::TypeParameter& parameter = (*ast_)[id];
  if (kind == nullptr && parameter.kind != syntax::KindId::unspecified) kind = written_kind(parameter.kind);
  Constraints constraints;
  for (const syntax::Identifier& name : (*ast_)[parameter.constraints]) {
    const Global* global = look_up(Space::constraint, name).global;
    if (global == nullptr) continue;
    if (global->sort == GlobalKind::module) {
      report(ErrorCode::wrong_sort_of_name, name.at,
             fmt::format("`{}` is a module, not a constraint", name.name.text()));
      continue;
    }
    const bool is_prototype = global->sort == GlobalKind::prototype;
    const Kind* needed = is_prototype ? as_prototype(global).kind : &star;
    if (kind == nullptr) kind = needed;
    if (!store_.same(kind, needed)) {
      report({ErrorCode::kind_mismatch, {}, "this constraint is for types of another kind", show(needed), show(kind)},
             name.at);
      continue;
    }
    const PrototypeList only{global, nullptr};
    constraints =
        unifier_.join(constraints, is_prototype ? Constraints{0, &only} : Constraints::of(global->constraint));
  }
  return store_.variable(parameter.name.name, kind != nullptr ? kind : &star, level_, constraints);
}

/// Declares the variables and brings them into scope.
TypeList Checker::declare_all(std::span<const syntax::TypeParameterId> parameters) {
  TypeList variables;
  for (const syntax::TypeParameterId parameter : parameters) variables.push_back(declare(parameter));
  bind_types(view(variables));
  return variables;
}

void Checker::bind_types(Types variables) {
  for (const Type* variable : variables) scopes_.bind(Space::type, variable->variable()->spelling, {variable});
}

/// Both references look only at the last piece of a macro.
bool Checker::is_used(const Type* variable, const Type* type) {
  type = resolve(type);
  if (type->is_ground() || type->parts.empty()) return type == variable;
  const bool is_last_only = type->shape == Shape::macro || type->shape == Shape::forall || type->shape == Shape::exists;
  return store_.deeper([&] {
    return std::ranges::any_of(is_last_only ? type->parts.last(1) : type->parts,
                               [&](const Type* part) { return is_used(variable, part); });
  });
}

void Checker::require_used(Types variables, const Type* body, Range at) {
  for (const Type* variable : variables) {
    if (unifier_.is_tainted() || is_used(variable, body)) continue;
    report(ErrorCode::unused_type_variable, at,
           unifier_.mentions(body, variable)
               ? fmt::format("`{}` occurs only inside a macro, which does not count: make the macro a nominal",
                             show(variable))
               : fmt::format("`{}` does not occur in the type, so no use could tell what it is", show(variable)),
           body);
  }
}

}  // namespace hopacsota::core::infer
