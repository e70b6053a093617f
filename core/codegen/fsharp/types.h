#pragma once

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

std::string fsharp_literal(Literal literal);

/// Names F# types. A union or a layout is defined at its first mention, and listed once its definition is complete.
class FsharpTypes {
 public:
  explicit FsharpTypes(Context& context) : context_(context) {}

  /// Any type: that of no variable, of one, or a struct tuple.
  std::string_view name(Type type);
  /// The text of a macro's piece that is no term.
  std::string piece(lowered::PieceKind kind, Word content);

  const std::string& definitions() const { return definitions_; }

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
