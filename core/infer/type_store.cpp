#include "core/infer/type_store.h"

#include <algorithm>

namespace hopacsota::core::infer {

namespace {

constexpr Type leaf_type(Shape shape, std::size_t detail = 0) {
  Type type;
  type.shape = shape;
  type.detail = static_cast<std::uint8_t>(detail);
  return type;
}

template <std::size_t... Indices>
constexpr std::array<Type, sizeof...(Indices)> all_primitives(std::index_sequence<Indices...> /*indices*/) {
  return {leaf_type(Shape::primitive, Indices)...};
}

}  // namespace

constinit const Type TypeStore::unit_type = leaf_type(Shape::unit);
constinit const Type TypeStore::error_type = leaf_type(Shape::error);
constinit const std::array<Type, primitive_count> TypeStore::primitive_types =
    all_primitives(std::make_index_sequence<primitive_count>());

void TypeStore::extend_allowance() {
  allow(allowance_ + more_visits_());
  if (allowance_ < 0) throw TypesTooLarge{};
}

void TypeStore::set_parts(Type& type, Types parts) {
  const std::span<const Type*> copy = arena_.array<const Type*>(parts.size());
  bool has_unknowns = false;
  bool has_variables = false;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    copy[index] = parts[index];
    has_unknowns |= parts[index]->has_unknowns;
    has_variables |= parts[index]->has_variables;
  }
  type.parts = copy;
  type.has_unknowns = has_unknowns;
  type.has_variables = has_variables;
  type.is_decided = false;
}

Type* TypeStore::composite(Shape shape, Types parts, std::uint8_t detail) {
  Type* type = arena_.make<Type>();
  type->shape = shape;
  type->detail = detail;
  set_parts(*type, parts);
  return type;
}

const Type* TypeStore::literal(Literal value) {
  Type* type = composite(Shape::literal, {});
  type->literal = arena_.make<Literal>(value);
  return type;
}

const Type* TypeStore::named(Shape shape, Name name) {
  Type* type = composite(shape, {});
  type->name_word = name.word();
  return type;
}

const Type* TypeStore::nominal(const Global* nominal) {
  Type* type = composite(Shape::nominal, {});
  type->nominal = nominal;
  return type;
}

const Type* TypeStore::module(const Module* module) {
  Type* type = composite(Shape::module, {});
  type->module = module;
  return type;
}

const Type* TypeStore::variable(Name spelling, const Kind* kind, std::uint32_t level, Constraints constraints) {
  auto* type = arena_.make<Variable>();
  type->shape = Shape::variable;
  type->has_variables = true;
  type->kind = kind;
  type->spelling = spelling;
  type->level = level;
  type->constraints = constraints;
  return type;
}

const Type* TypeStore::unknown(const Kind* kind, std::uint32_t level, Constraints constraints) {
  auto* type = arena_.make<Unknown>();
  type->shape = Shape::unknown;
  type->has_unknowns = true;
  type->kind = kind;
  type->level = level;
  type->constraints = constraints;
  return type;
}

const Type* TypeStore::apply(const Type* head, const Type* argument) {
  Type* type = composite(Shape::apply, {head, argument});
  type->kind = kind_of(head)->result;
  return type;
}

const Type* TypeStore::apply(const Type* head, Types arguments) {
  for (const Type* argument : arguments) head = apply(head, argument);
  return head;
}

const Type* TypeStore::bind(Shape shape, Types variables, const Type* body) {
  for (std::size_t index = variables.size(); index-- > 0;) body = composite(shape, {variables[index], body});
  return body;
}

const Type* TypeStore::record(std::span<Entry> entries) {
  std::ranges::sort(entries, sorts_before, [](const Entry& entry) { return entry.field.name; });
  const std::span fields = arena_.array<Field>(entries.size());
  TypeList parts;
  for (const Entry& entry : entries) {
    fields[parts.size()] = entry.field;
    parts.push_back(entry.type);
  }
  Type* type = composite(Shape::record, view(parts));
  type->first_field = fields.data();
  return type;
}

const Type* TypeStore::substitute(const Type* type, Types variables, Types replacements) {
  type = solved(type);
  if (type->is_ground() || variables.empty()) return type;
  if (type->shape == Shape::variable) {
    const auto found = std::ranges::find(variables, type);
    return found == variables.end() ? type : replacements[found - variables.begin()];
  }
  // A binder of one of the variables, as in an alias applied to itself, hides it.
  const bool binds = type->shape == Shape::forall || type->shape == Shape::exists || type->shape == Shape::lambda;
  TypeList visible;
  if (binds) {
    visible.assign(variables.begin(), variables.end());
    for (const Type* bound : type->parts.first(type->parts.size() - 1)) std::ranges::replace(visible, bound, nullptr);
    variables = view(visible);
  }
  return deeper(
      [&] { return rebuild(type, [&](const Type* part) { return substitute(part, variables, replacements); }); });
}

const Kind* TypeStore::kind_of(const Type* type) {
  switch (type->shape) {
    case Shape::nominal: return as_nominal(type->nominal).kind;
    case Shape::apply:
    case Shape::variable:
    case Shape::unknown: return type->kind;
    case Shape::lambda: return arrow(type->parts[0]->kind, deeper([&] { return kind_of(type->parts[1]); }));
    default: return &star;
  }
}

const Kind* TypeStore::kind_taking(Types parameters) {
  const Kind* kind = &star;
  for (std::size_t index = parameters.size(); index-- > 0;) kind = arrow(parameters[index]->kind, kind);
  return kind;
}

bool TypeStore::same(const Kind* left, const Kind* right) {
  if (left->is_star() || right->is_star()) return left->is_star() == right->is_star();
  return deeper([&] { return same(left->parameter, right->parameter) && same(left->result, right->result); });
}

}  // namespace hopacsota::core::infer
