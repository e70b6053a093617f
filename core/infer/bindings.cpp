// Functions bound to names, and their generalization.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

using syntax::TermKind;

/// A bound function, taken apart.
struct Checker::Signature {
  /// Those of the source's foralls.
  TypeList variables;
  /// What is below them, and its type.
  TermId body;
  const Type* type = nullptr;
};

Checker::Signature Checker::signature(TermId value) {
  TypeList variables;
  for (; ast_->kind(value) == TermKind::forall; value = ast_->get<syntax::Forall>(value).body) {
    const syntax::TypeParameterId parameter = ast_->get<syntax::Forall>(value).parameter;
    const syntax::Identifier name = (*ast_)[parameter].name;
    if (scopes_.has_inner_type(name.name)) {
      report(ErrorCode::name_clash, name.at, fmt::format("a type named `{}` is already in scope", name.name.text()));
    }
    variables.push_back(declare(parameter));
  }
  return {std::move(variables), value};
}

const Type* Checker::binding(syntax::Identifier name, TermId value) {
  ++level_;
  Signature function = signature(value);
  const Scopes::Block block(scopes_);
  bind_types(view(function.variables));
  function.type = term(function.body, nullptr);
  const Type* type = generalize(name, function);
  --level_;
  return type;
}

/// With a forall anywhere in the block, each function's type is read from its annotations, and a recursive call may
/// use it at other types. Otherwise the functions have one type each until the block ends.
TypeList Checker::recursive_bindings(std::span<const syntax::RecursiveBinding> bindings,
                                     std::span<const TopLevel> tops) {
  const auto for_each_binding = [&](const auto& function) {
    for (std::size_t index = 0; index < bindings.size(); ++index) {
      if (!tops.empty()) write_to(*tops[index].notes);
      function(index);
    }
  };
  ++level_;
  bool is_declared = false;
  for_each_binding([&](std::size_t index) { is_declared |= ast_->kind(bindings[index].value) == TermKind::forall; });
  std::vector<Signature> functions;
  std::vector<PendingMentions> pending(bindings.size());
  const Scopes::Block block(scopes_);
  for_each_binding([&](std::size_t index) {
    Signature& function = functions.emplace_back(signature(bindings[index].value));
    const Scopes::Block inner(scopes_);
    bind_types(view(function.variables));
    function.type = is_declared ? written_type(function.body) : fresh();
  });
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const Signature& function = functions[index];
    scopes_.bind(Space::term, bindings[index].name.name,
                 {store_.bind(Shape::forall, view(function.variables), function.type),
                  is_declared ? nullptr : &pending[index], tops.empty() ? nullptr : tops[index].global});
  }
  for_each_binding([&](std::size_t index) {
    const Scopes::Block inner(scopes_);
    bind_types(view(functions[index].variables));
    term(functions[index].body, functions[index].type);
  });
  TypeList types;
  for_each_binding([&](std::size_t index) {
    types.push_back(generalize(bindings[index].name, functions[index]));
    const Types variables = note(functions[index].body).foralls;
    for (Note* mention : pending[index].mentions) mention->type_arguments = variables;
  });
  --level_;
  return types;
}

const Type* Checker::written_type(TermId body) {
  const auto missing = [&](Range at) {
    return report(ErrorCode::annotation_needed, at,
                  "in a recursive block with a forall, each function needs one clause, and a full annotation on "
                  "every parameter and on its result");
  };
  const auto read = [&](TypeId annotation) {
    const Type* written = type(annotation, Wildcards::allowed);
    return unifier_.has_unsolved(written) ? missing(ast_->range(annotation)) : written;
  };
  if (ast_->kind(body) != TermKind::function) {
    const TermId inner = ast_->kind(body) == TermKind::join_point ? ast_->get<syntax::JoinPoint>(body).body : body;
    if (ast_->kind(inner) != TermKind::annotate) return missing(ast_->range(body));
    return read(ast_->get<syntax::Annotate>(inner).type);
  }
  const auto clauses = (*ast_)[ast_->get<syntax::Function>(body).clauses];
  if (clauses.size() != 1) return missing(ast_->range(body));
  PatternId parameter = clauses[0].pattern;
  if (ast_->kind(parameter) == syntax::PatternKind::dyn) parameter = ast_->get<syntax::DynPattern>(parameter).inner;
  const Type* domain = ast_->kind(parameter) == syntax::PatternKind::annotate
                           ? read(ast_->get<syntax::AnnotatePattern>(parameter).type)
                           : missing(ast_->range(parameter));
  return store_.function(domain, stack_.deeper([&] { return written_type(clauses[0].body); }));
}

/// Bottom-up code applies foralls by position, so their order is part of the language: the written ones, and then the
/// others as they first occur in the type.
const Type* Checker::generalize(syntax::Identifier name, const Signature& signature) {
  require_used(view(signature.variables), signature.type, name.at);
  TypeList variables = signature.variables;
  TypeList seen = variables;
  collect_generic(signature.type, variables, seen);
  note(signature.body).foralls = store_.arena().copy(variables);
  return store_.bind(Shape::forall, view(variables), settle(signature.type, false));
}

void Checker::collect_generic(const Type* type, TypeList& variables, TypeList& seen) {
  type = resolve(type);
  if (type->is_ground() || type->shape == Shape::lambda) return;
  if (type->shape == Shape::unknown && type->unknown()->level == level_) {
    type = type->unknown()->solution = made_up_variable(type->kind, type->unknown()->constraints);
  }
  // A variable of this level may also be one that an earlier function of the same recursive block made up.
  if (type->shape == Shape::variable && type->variable()->level == level_ &&
      std::ranges::find(seen, type) == seen.end()) {
    seen.push_back(type);
    variables.push_back(type);
  }
  if (type->shape == Shape::forall || type->shape == Shape::exists) {
    seen.insert(seen.end(), type->parts.begin(), type->parts.end() - 1);
  }
  const auto collect = [&](const Type* part) { store_.deeper([&] { collect_generic(part, variables, seen); }); };
  if (type->shape != Shape::record) {
    for (const Type* part : type->parts) collect(part);
    return;
  }
  boost::container::small_vector<std::size_t, 8> order(type->parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(type->fields()[index].rank, index); });
  for (const std::size_t index : order) collect(type->parts[index]);
}

const Type* Checker::settle(const Type* type, bool is_global) {
  type = resolve(type);
  if (type->shape == Shape::unknown) return is_global ? store_.error() : type;
  if (type->is_ground() || (!type->has_unknowns && unifier_.equation_count() == 0)) return type;
  return store_.deeper([&] { return store_.rebuild(type, [&](const Type* part) { return settle(part, is_global); }); });
}

}  // namespace hopacsota::core::infer
