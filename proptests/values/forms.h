#pragma once

#include <optional>
#include <span>

#include "proptests/values/term.h"

namespace hopacsota::proptests::values {

/// One way to make a term out of smaller ones.
struct Form {
  Type result;
  /// As in a `Term`. Besides, `$T` is the result's type, `$x` the bound variable with its type, `$f` a function's name,
  /// `$w` the result's width, and `$r` the ends of the range that the first part shares with the result.
  std::string_view text;
  std::vector<Type> parts;
  /// The type of a variable that the first part may use.
  std::optional<Type> binds = {};
};

/// For each constructor of types, the first form that gives it makes it straight from its parts.
std::span<const Form> forms();

/// Each with variables for its arguments.
std::span<const Type> constructors();

/// The primitives that a variable of a signature stands for: all of them for `any` and `other`, which stand for every
/// other type too, and none if this is no variable.
std::span<const std::string_view> primitives_of(const Type& variable);
inline bool takes_any_type(const Type& variable) { return variable.name == "any" || variable.name == "other"; }

}  // namespace hopacsota::proptests::values
