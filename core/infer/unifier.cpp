#include "core/infer/unifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/show.h"

namespace hopacsota::core::infer {
namespace {

bool contains(const PrototypeList* list, const Global* prototype) {
  for (; list != nullptr; list = list->next) {
    if (list->prototype == prototype) return true;
  }
  return false;
}

unsigned bit(BuiltinConstraint constraint) { return Constraints::of(constraint).builtin; }

/// Any sort of number is `ord`. No other constraint implies another: a variable that is `int` is not thereby `number`.
bool includes(Constraints larger, Constraints smaller) {
  for (const PrototypeList* list = smaller.prototypes; list != nullptr; list = list->next) {
    if (!contains(larger.prototypes, list->prototype)) return false;
  }
  using enum BuiltinConstraint;
  const unsigned numbers = bit(BuiltinConstraint::uint) | bit(sint) | bit(integer) | bit(floating) | bit(number);
  const unsigned implied = (larger.builtin & numbers) != 0 ? bit(ordered) : 0;
  return (smaller.builtin & ~(larger.builtin | implied)) == 0;
}

/// The builtin constraints that a type meets.
unsigned builtin_bits(const Type* type) {
  using enum BuiltinConstraint;
  if (type->shape == Shape::symbol) return bit(symbol);
  if (type->shape == Shape::record) return bit(record);
  if (type->shape != Shape::primitive) return 0;
  const Primitive primitive = type->primitive();
  if (!is_number(primitive)) return bit(prim) | (primitive == Primitive::character ? bit(ordered) : 0);
  const unsigned common = bit(prim) | bit(number) | bit(ordered);
  if (is_float(primitive)) return common | bit(floating);
  return common | bit(integer) | bit(is_signed_integer(primitive) ? sint : BuiltinConstraint::uint);
}

}  // namespace

bool Unifier::has_unsolved(const Type* type) {
  if (!equations_.empty()) return any_leaf(type, [](const Type* found) { return found->shape == Shape::unknown; });
  type = solved(type);
  if (!type->has_unknowns || type->is_decided) return false;
  if (type->shape == Shape::unknown) return true;
  type->is_decided = store_.deeper(
      [&] { return std::ranges::none_of(type->parts, [&](const Type* part) { return has_unsolved(part); }); });
  return !type->is_decided;
}

const Type* Unifier::follow_equations(const Type* variable) const {
  // An equation's right side was resolved when it was made, but an unknown in it may lead to any other equation.
  for (auto equation = equations_.begin(); equation != equations_.end();) {
    if (equation->first == variable) {
      variable = solved(equation->second);
      equation = equations_.begin();
    } else {
      ++equation;
    }
  }
  return variable;
}

Spine Unifier::spine(const Type* type) const {
  Spine result{resolve(type), {}};
  for (; result.head->shape == Shape::apply; result.head = resolve(result.head->parts[0])) {
    result.arguments.push_back(result.head->parts[1]);
  }
  std::ranges::reverse(result.arguments);
  return result;
}

Constraints Unifier::join(Constraints left, Constraints right) {
  left.builtin |= right.builtin;
  for (const PrototypeList* list = right.prototypes; list != nullptr; list = list->next) {
    if (contains(left.prototypes, list->prototype)) continue;
    left.prototypes = store_.arena().make<PrototypeList>(list->prototype, left.prototypes);
  }
  return left;
}

bool Unifier::unify(const Type* expected, const Type* observed, bool refines) {
  refines_ = refines;
  bound_.clear();
  return match(expected, observed);
}

bool Unifier::match(const Type* left, const Type* right) {
  left = resolve(left);
  right = resolve(right);
  if (left == right) return true;
  if (left->shape == Shape::error || right->shape == Shape::error) {
    if (left->shape == Shape::unknown) left->unknown()->solution = right;
    if (right->shape == Shape::unknown) right->unknown()->solution = left;
    is_tainted_ = true;
    return true;
  }
  if (left->shape == Shape::unknown) return solve(left->unknown(), right);
  if (right->shape == Shape::unknown) return solve(right->unknown(), left);
  if (refines_ && dialect_.refines_inner_variables && left->shape == Shape::variable &&
      right->shape == Shape::variable && left->variable()->level != right->variable()->level) {
    if (left->variable()->level < right->variable()->level) std::swap(left, right);
    // Whichever promises more is kept.
    return equate(left->variable(), right) || equate(right->variable(), left);
  }
  if (refines_ && left->shape == Shape::variable) return equate(left->variable(), right);
  if (refines_ && right->shape == Shape::variable) return equate(right->variable(), left);
  if (left->shape != right->shape || left->detail != right->detail || left->parts.size() != right->parts.size()) {
    return fail({});
  }
  return store_.deeper([&] { return match_parts(left, right); });
}

bool Unifier::match_parts(const Type* left, const Type* right) {
  switch (left->shape) {
    case Shape::variable: return fail({});
    case Shape::literal:
      return (left->literal->type == right->literal->type && left->literal->bits == right->literal->bits) || fail({});
    case Shape::symbol:
    case Shape::text: return left->name() == right->name() || fail({});
    case Shape::nominal: return left->nominal == right->nominal || fail({});
    case Shape::module: return left->module == right->module || fail({});
    // The argument goes first, so that a constraint on the head sees it.
    case Shape::apply: return match(left->parts[1], right->parts[1]) && match(left->parts[0], right->parts[0]);
    case Shape::forall:
    case Shape::exists:
    case Shape::lambda: return match_binders(left, right);
    default: break;
  }
  for (std::size_t index = 0; index < left->parts.size(); ++index) {
    const Type* first = left->parts[index];
    const Type* second = right->parts[index];
    if (left->shape == Shape::record && left->fields()[index].name != right->fields()[index].name) return fail({});
    if ((first->shape == Shape::text) != (second->shape == Shape::text)) return fail({});
    if (!match(first, second)) return false;
  }
  return true;
}

bool Unifier::match_binders(const Type* left, const Type* right) {
  const std::size_t count = left->parts.size() - 1;
  for (std::size_t index = 0; index < count; ++index) {
    const Variable& first = *left->parts[index]->variable();
    const Variable& second = *right->parts[index]->variable();
    if (!store_.same(first.kind, second.kind) || !includes(first.constraints, second.constraints) ||
        !includes(second.constraints, first.constraints)) {
      return fail({});
    }
  }
  return match(left->parts.back(),
               store_.substitute(right->parts.back(), right->parts.first(count), left->parts.first(count)));
}

bool Unifier::match_kinds(const Kind* expected, const Kind* observed) {
  return store_.same(expected, observed) || fail({Cause::kinds, nullptr, expected, observed});
}

bool Unifier::solve(const Unknown* unknown, const Type* type) {
  const bool is_barred = any_leaf(type, [&](const Type* leaf) {
    if (leaf == unknown) return !fail({Cause::cycle});
    if (leaf->shape == Shape::unknown) {
      leaf->unknown()->level = std::min(leaf->unknown()->level, unknown->level);
      return false;
    }
    return leaf->variable()->level > unknown->level && !is_bound_inside(leaf) && !fail({Cause::escape, leaf});
  });
  if (is_barred || !match_kinds(unknown->kind, store_.kind_of(type)) || !impose(unknown->constraints, type)) {
    return false;
  }
  unknown->solution = type;
  return true;
}

bool Unifier::equate(const Variable* variable, const Type* type) {
  if (mentions(type, variable)) return fail({Cause::cycle});
  if (!match_kinds(variable->kind, store_.kind_of(type)) || !impose(variable->constraints, type)) return false;
  equations_.emplace_back(variable, type);
  return true;
}

bool Unifier::impose(Constraints constraints, const Type* type) {
  if (constraints.empty() || type->shape == Shape::error) return true;
  if (type->shape == Shape::unknown) {
    type->unknown()->constraints = join(type->unknown()->constraints, constraints);
    return true;
  }
  if (type->shape == Shape::variable) {
    return includes(type->variable()->constraints, constraints) ||
           fail({.cause = Cause::constraint, .culprit = type, .unmet = constraints});
  }
  if (const auto unmet = static_cast<std::uint16_t>(constraints.builtin & ~builtin_bits(type)); unmet != 0) {
    return fail({.cause = Cause::constraint, .culprit = type, .unmet = {unmet}});
  }
  for (const PrototypeList* list = constraints.prototypes; list != nullptr; list = list->next) {
    if (!store_.deeper([&] { return impose_prototype(list->prototype, type); })) return false;
  }
  return true;
}

bool Unifier::impose_prototype(const Global* prototype, const Type* type) {
  const Spine parts = spine(type);
  const Instance* instance =
      parts.head->shape == Shape::nominal ? instances_.find(prototype, parts.head->nominal) : nullptr;
  if (instance == nullptr) {
    return fail({.cause = Cause::constraint,
                 .culprit = type,
                 .unmet = {0, store_.arena().make<PrototypeList>(prototype, nullptr)}});
  }
  for (std::size_t index = 0; index < std::min(parts.arguments.size(), instance->parameters.size()); ++index) {
    if (!impose(instance->parameters[index]->variable()->constraints, resolve(parts.arguments[index]))) return false;
  }
  return true;
}

Diagnostic Unifier::problem(const Type* expected, const Type* observed) const {
  const auto between = [&](ErrorCode code, std::string message) {
    return Diagnostic{code, {}, std::move(message), show(expected), show(observed)};
  };
  switch (failure_.cause) {
    case Cause::types: break;
    case Cause::kinds:
      return {ErrorCode::kind_mismatch,
              {},
              "this needs a type of another kind",
              show(failure_.expected_kind),
              show(failure_.observed_kind)};
    case Cause::cycle: return between(ErrorCode::infinite_type, "these types are equal only if one contains itself");
    case Cause::escape:
      return between(ErrorCode::escaping_type_variable,
                     fmt::format("`{}` would be used outside the scope that binds it", show(failure_.culprit)));
    case Cause::constraint: {
      Diagnostic diagnostic{ErrorCode::unmet_constraint,
                            {},
                            fmt::format("`{}` does not meet {}", show(failure_.culprit), show(failure_.unmet))};
      if (failure_.culprit->shape == Shape::variable) {
        diagnostic.notes.emplace_back("a type variable meets only the constraints listed where it is bound");
      } else if (failure_.unmet.prototypes != nullptr) {
        diagnostic.notes.emplace_back("a prototype needs a nominal or a union with an instance defined before this");
      }
      return diagnostic;
    }
  }
  return between(ErrorCode::type_mismatch, "this has another type than its place needs");
}

}  // namespace hopacsota::core::infer
