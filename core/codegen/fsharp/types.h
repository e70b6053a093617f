#pragma once

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

inline constexpr std::array<std::string_view, primitive_count> fsharp_primitives = {
    "int8",   "int16",   "int32", "int64", "uint8",  "uint16", "uint32",
    "uint64", "float32", "float", "bool",  "string", "char"};

void write_fsharp_literal(Buffer& text, Literal literal);
/// What follows a union's name and a `_`.
std::string case_suffix(const Dialect& dialect, Type type, std::size_t index);
/// The name with `_` for what is no ASCII letter or digit; or nothing, if it has none of those.
std::string fsharp_identifier(Name name);

/// Names F# types. A union or a layout is defined at its first mention, and listed once its definition is complete.
class FsharpTypes {
 public:
  explicit FsharpTypes(Context& context) : context_(context) {}

  /// Any type: that of no variable, of one, or a struct tuple.
  std::string_view name(Type type);
  /// The text of a macro's piece that is no term.
  std::string piece(lowered::PieceKind kind, Word content);

  const std::string& definitions() const { return definitions_; }

  void require_function(Type type);

 private:
  std::string variable_type(Type type);
  std::string macro_type(Type type);
  std::string union_name(Type type);
  std::string layout_name(Type type);
  void add_definition(std::string_view text);

  Context& context_;
  Numbering heap_unions_, stack_unions_, heap_layouts_, mutable_layouts_;
  std::string definitions_;
};

}  // namespace hopacsota::core::codegen
