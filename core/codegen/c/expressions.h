#pragma once

#include "core/codegen/c/types.h"

namespace hopacsota::core::codegen {

/// The text of an operator, with `{}` for each argument; or nothing, if the builtin is left to `CExpressions`.
std::string_view plain_c_pattern(const Statement& statement);

/// Writes the expressions that a draft leaves to the walk, and collects the lines that go first in the file.
class CExpressions {
 public:
  CExpressions(Context& context, CTypes& types, CHazards hazards, CSightings& seen)
      : context_(context), types_(types), hazards_(hazards), seen_(seen) {}

  std::string atom(const Atom& atom) {
    return atom.is_variable ? variable_name(atom.bits) : types_.literal(atom.literal());
  }
  std::string list(Atoms atoms);
  /// Nothing, one atom, or a tuple.
  std::string value(Atoms atoms);
  /// A string as a `char *`.
  std::string characters(const Atom& string);

  std::string expression(const Statement& statement);
  std::string macro(const Statement& statement);

  void add_global(std::string_view line);
  void include(std::string_view header) { add_global(fmt::format("#include <{}>", header)); }
  const std::string& globals() const { return globals_; }

 private:
  std::string builtin(const Statement& statement);
  std::string math(const Statement& statement, std::string_view function);
  std::string operator_of(const Statement& statement);
  std::string binary_math(const Statement& statement, std::string_view function);
  std::string comparison(const Statement& statement);
  std::string tag(const Atom& variable);
  std::string counted_characters(const Atom& string);
  std::string slice(const Statement& statement);
  std::string as_string(const Atom& primitive);
  std::string widened(const Atom& integer);
  std::string printed_portably(const Statement& statement);
  std::string new_array(const Statement& statement);
  std::string array_literal(const Statement& statement);
  std::string printed(const Statement& statement);

  Context& context_;
  CTypes& types_;
  CHazards hazards_;
  CSightings& seen_;
  Numbering known_globals_;
  std::string globals_;
};

}  // namespace hopacsota::core::codegen
