// The names of C types, and how values of them are written and counted. Their definitions are in c_definitions.cpp.

#include "core/codegen/c_types.h"

#include <algorithm>
#include <cmath>

#include "core/base/utf16.h"
#include "core/codegen/c_field_order.h"
#include "core/codegen/c_ownership.h"

namespace hopacsota::core::codegen {

std::string field_copies(std::string_view target, Atoms variables) {
  return joined(variables, " ",
                [&](const Atom& variable) { return fmt::format("{0}v{1} = v{1};", target, variable.bits); });
}

std::string CTypes::name(Atoms atoms) {
  if (atoms.empty()) return "void";
  return atoms.size() == 1 ? std::string(variable_type(atoms[0].type)) : fmt::format("Tuple{}", tuple_number(atoms));
}

std::string_view CTypes::variable_type(Type type) {
  static constexpr std::array<std::string_view, primitive_count> primitives = {
      "int8_t",   "int16_t", "int32_t", "int64_t", "uint8_t",  "uint16_t", "uint32_t",
      "uint64_t", "float",   "double",  "bool",    "String *", "char"};
  if (type.is(Primitive::string)) define_string();
  if (type.is(Sort::primitive)) return primitives[type.variant()];
  return context_.remembered(type, [&] { return new_variable_type(type); });
}

std::string CTypes::new_variable_type(Type type) {
  if (type.is(Sort::macro))
    return joined(type.parts(), "", [&](const eval::MacroPart& part) { return piece(part.kind(), part.content); });
  if (!is_counted(type)) context_.refuse(type);
  switch (type.sort()) {
    case Sort::union_of:
      return fmt::format("{}{}{}", union_family(type), union_number(type),
                         type.union_layout() == UnionLayout::heap ? " *" : "");
    case Sort::layout: return fmt::format("{}{} *", layout_family(type), layout_number(type));
    case Sort::array: return fmt::format("Array{} *", array_number(type.inner()));
    default: return fmt::format("Fun{} *", function_number(type));
  }
}

std::string CTypes::literal(Literal literal) {
  static constexpr std::array<std::string_view, 10> suffixes = {"", "", "l", "ll", "u", "u", "ul", "ull", "f", ""};
  if (literal.type == Primitive::boolean) return shown_text(literal);
  if (literal.type == Primitive::character) return quoted_character(literal);
  if (literal.type == Primitive::string) {
    define_string();
    const std::string_view text = literal.as_string().text();
    return fmt::format("StringLit({}, {})", to_utf16(text).size() + 1, quoted_string(text));
  }
  const std::string_view suffix = suffixes[static_cast<std::size_t>(literal.type)];
  if (is_integer(literal.type)) return bare_text(literal).append(suffix);
  if (std::isfinite(literal.as_float()))
    return float_text(literal, context_.program().dialect.point_after_exponent).append(suffix);
  return fmt::format("{}HUGE_VAL{}", literal.as_float() < 0 ? "-" : "", literal.type == Primitive::f32 ? "F" : "");
}

std::string CTypes::piece(lowered::PieceKind kind, Word content) {
  if (kind == lowered::PieceKind::text) return std::string(Name::from_word(content).text());
  const Type type(content);
  if (kind == lowered::PieceKind::type) return name(type);
  return type.is(Sort::symbol) ? std::string(type.symbol().text()) : literal(type.literal());
}

std::string CTypes::declaration(const Atom& variable) {
  return fmt::format("{} v{}", variable_type(variable.type), variable.bits);
}

std::string CTypes::parameters(Atoms variables) {
  return joined(variables, ", ", [&](const Atom& variable) { return declaration(variable); });
}

void CTypes::write_fields(Lines lines, Atoms variables) {
  for (const Atom& variable : in_field_order(variables)) lines.add(declaration(variable), ";");
}

void CTypes::write_closure_head(Lines lines, std::string_view self, Type function) {
  const Atoms argument = context_.variables_of(function.first());
  const std::string result = name(function.second());
  lines.add("int refc;");
  lines.add("void (*decref_fptr)(", self, " *);");
  lines.format("{} (*fptr)({} *{});", result, self,
               joined(argument, "", [&](const Atom& each) { return fmt::format(", {}", variable_type(each.type)); }));
}

std::string CTypes::count_change(Type type, std::string_view expression, int change) {
  if (type.is(Sort::union_of) && type.union_layout() == UnionLayout::stack) {
    const std::string once =
        fmt::format("US{}{}(&({}));", change < 0 ? "Decref" : "Incref", union_number(type), expression);
    std::string repeated;
    for (int times = std::abs(change); times > 0; --times) repeated += once;
    return repeated;
  }
  if (change == 1) return fmt::format("{}->refc++;", expression);
  if (change > 1) return fmt::format("{}->refc += {};", expression, change);
  switch (type.sort()) {
    case Sort::union_of: return fmt::format("UHDecref{}({});", union_number(type), expression);
    case Sort::array: return fmt::format("ArrayDecref{}({});", array_number(type.inner()), expression);
    case Sort::layout: return fmt::format("{}Decref{}({});", layout_family(type), layout_number(type), expression);
    case Sort::function: return fmt::format("{0}->decref_fptr({0});", expression);
    default: return fmt::format("StringDecref({});", expression);
  }
}

std::string CTypes::count_changes(Atoms variables, std::string_view pattern, int change) {
  std::string text;
  for (const Atom& variable : variables) {
    if (!is_counted(variable.type)) continue;
    if (!text.empty()) text += ' ';
    text += count_change(variable.type, filled(pattern, [&](std::size_t) { return std::to_string(variable.bits); }),
                         change);
  }
  return text;
}

bool CTypes::holds_pointers(Type type) {
  std::vector<Type> pending{type};
  tsl::robin_set<Type> seen;
  while (!pending.empty()) {
    const Atoms variables = context_.variables_of(pending.back());
    pending.pop_back();
    for (const Atom& variable : variables) {
      if (variable.type.is(Sort::union_of) && variable.type.union_layout() == UnionLayout::stack) {
        if (seen.insert(variable.type).second)
          pending.insert(pending.end(), variable.type.members().begin(), variable.type.members().end());
      } else if (!variable.type.is(Sort::primitive) || variable.type.is(Primitive::string)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace hopacsota::core::codegen
