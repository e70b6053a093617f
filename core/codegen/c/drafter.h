#pragma once

#include <cstdint>

#include "core/codegen/drafting.h"

namespace hopacsota::core::codegen {

/// What the holes of a C draft stand for.
enum class CHole : std::uint8_t {
  // The content is a `Type`.
  variable_type,
  any_type,
  /// The same, but the draft holds only if the name `is_simple_in_macro`.
  type_in_macro,
  /// Of a union, a layout or an array.
  type_number,
  /// The content is the interned types of its members.
  tuple_number,
  // The content points to an `Atom`.
  literal,
  characters,
  own_name,
  /// The name of the statement's method, condition or closure.
  callee,
  /// The number of a new temporary, and that of the one which the content counts back from the last.
  new_temporary,
  temporary,
  /// The number of the field that the statement reads or writes, of those that it does the one at the content.
  field,
  /// The numbers of the statement's `AssignArray` and `AssignMut`.
  array_assignment,
  layout_assignment,
  /// The statement's whole expression, as `CExpressions` writes it.
  expression,
  /// All the lines of a macro that has to be looked at whole. The content is their indent.
  macro,

  // These have no text. The content of the first three is a `Type`.
  mentioned_variable_type,
  mentioned_type,
  surrendered_closure,
  /// The content points to a counted `Atom` that a closure captures and uses.
  capture,
  no_field,
  global,
  /// The macro has `\v` as often as the content says, and not once for each of its results.
  malformed_macro,
};

inline bool is_simple_in_macro(std::string_view piece) {
  return !piece.starts_with('-') && piece.find('\\') == std::string_view::npos;
}

/// The draft of a method or a condition is all of it. That of `main` or a closure is its statements.
void draft_c(const Desk& desk, residual::Callee callee, const residual::Specialization& function);

/// The same with no `type_in_macro`. A closure starts with a reference to each of the captures, besides its argument.
void redraft_c(const Desk& desk, residual::Callee callee, const residual::Specialization& function,
               residual::Atoms owned_captures);

/// The lines of a macro whose text is known.
void draft_c_macro(const Desk& desk, Indent indent, const residual::Statement& macro, std::string_view text);

}  // namespace hopacsota::core::codegen
