#pragma once

// The types that inference works with and hands to the lowering. They live in the arena of the package or
// the batch that made them.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/literal.h"

namespace hopacsota::core::infer {

struct Global;
class Module;

/// `*` has neither part, and an arrow has both.
struct Kind {
  const Kind* parameter = nullptr;
  const Kind* result = nullptr;

  bool is_star() const { return parameter == nullptr; }
};

inline constexpr Kind star;

enum class BuiltinConstraint : std::uint8_t { uint, sint, integer, floating, number, prim, symbol, record, ordered };
inline constexpr std::array<std::string_view, 9> builtin_constraint_names = {
    "uint", "sint", "int", "float", "number", "prim", "symbol", "record", "ord"};

struct PrototypeList {
  const Global* prototype;
  const PrototypeList* next;
};

struct Constraints {
  /// A bit for each `BuiltinConstraint`.
  std::uint16_t builtin = 0;
  const PrototypeList* prototypes = nullptr;

  static Constraints of(BuiltinConstraint constraint) {
    return {static_cast<std::uint16_t>(1U << static_cast<unsigned>(constraint))};
  }
  bool empty() const { return builtin == 0 && prototypes == nullptr; }
};

/// What each shape keeps in `Type::parts` and in the members beside it.
enum class Shape : std::uint8_t {
  unit,
  /// `primitive()`.
  primitive,
  /// `literal`.
  literal,
  /// `name`.
  symbol,
  /// `nominal`.
  nominal,
  /// The node is a `Variable`.
  variable,
  /// Two parts.
  pair,
  /// The domain and the range; `form()`.
  function,
  /// The head and its argument; `kind` is that of the result.
  apply,
  /// A part for each of `fields()`.
  record,
  /// The element.
  array,
  /// The inner type; `layout()`.
  layout,
  /// Its pieces: `text` parts, and types. Inference does not tell a type from a type literal here.
  macro,
  /// `name`. Only as a part of a macro.
  text,
  /// The bound variable, and then the body.
  forall,
  /// The bound variables, and then the body.
  exists,
  /// An alias that lacks an argument: its parameter, and then its body.
  lambda,
  /// `module`.
  module,
  /// The node is an `Unknown`. No global's type has one.
  unknown,
  /// Stands in for a type that an error has already been reported about, and fits anywhere.
  error,
};

/// Fields are sorted by name. The rank is that of `lowered::FieldType`.
struct Field {
  Name name;
  std::uint32_t rank;
};

struct Variable;
struct Unknown;

struct Type {
  Shape shape = Shape::unit;
  std::uint8_t detail = 0;
  /// Whether this node or one below it is an `Unknown`, solved or not.
  bool has_unknowns = false;
  bool has_variables = false;
  /// Set once its unknowns have been seen to be solved, which they then stay.
  mutable bool is_decided = false;
  std::span<const Type* const> parts = {};
  union {
    const Kind* kind = nullptr;
    sched::Word name_word;
    const Literal* literal;
    const Global* nominal;
    const Field* first_field;
    const Module* module;
  };

  Primitive primitive() const { return static_cast<Primitive>(detail); }
  FunctionForm form() const { return static_cast<FunctionForm>(detail); }
  Layout layout() const { return static_cast<Layout>(detail); }
  Name name() const { return Name::from_word(name_word); }
  std::span<const Field> fields() const { return {first_field, parts.size()}; }
  const Variable* variable() const;
  const Unknown* unknown() const;
  bool is_ground() const { return !has_unknowns && !has_variables; }
  /// The part of a record for a field, or none.
  const Type* field(Name name) const {
    constexpr std::size_t longest_scanned = 64;
    if (parts.size() > longest_scanned) {
      const auto found = std::ranges::lower_bound(fields(), name, sorts_before, &Field::name);
      return found != fields().end() && found->name == name ? parts[found - fields().begin()] : nullptr;
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (first_field[index].name == name) return parts[index];
    }
    return nullptr;
  }
};

/// A type variable is one node, which every mention points to.
struct Variable : Type {
  /// Unique among the variables in scope. Those that inference makes up start with an apostrophe.
  Name spelling;
  /// The depth of the binder. An unknown from further out cannot stand for this variable.
  std::uint32_t level = 0;
  Constraints constraints;
};

/// A type still to be found. Only the check of the definition that made it ever changes it.
struct Unknown : Type {
  mutable const Type* solution = nullptr;
  mutable std::uint32_t level = 0;
  mutable Constraints constraints;
};

inline const Variable* Type::variable() const { return static_cast<const Variable*>(this); }
inline const Unknown* Type::unknown() const { return static_cast<const Unknown*>(this); }

/// The type itself, or what it has been found to be.
inline const Type* solution_of(const Type* type) {
  while (type->shape == Shape::unknown && type->unknown()->solution != nullptr) type = type->unknown()->solution;
  return type;
}

/// The same, for the check that made the type's unknowns: it changes them.
inline const Type* solved(const Type* type) {
  while (type->shape == Shape::unknown && type->unknown()->solution != nullptr) {
    const Unknown* link = type->unknown();
    type = link->solution;
    // Each walk halves the chain of unknowns that stand for each other.
    if (type->shape == Shape::unknown && type->unknown()->solution != nullptr)
      link->solution = type->unknown()->solution;
  }
  return type;
}

}  // namespace hopacsota::core::infer
