// The names of C types, and how values of them are written and counted. Their definitions are in definitions.cpp.

#include "core/codegen/c/types.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/utf8.h"
#include "core/codegen/c/field_order.h"
#include "core/codegen/c/ownership.h"

namespace hopacsota::core::codegen {

std::vector<Atom> renumbered(Atoms atoms) {
  std::vector<Atom> variables;
  for (const Atom& atom : atoms) variables.push_back({atom.type, variables.size(), true});
  return variables;
}

std::string field_copies(std::string_view target, Atoms variables) {
  return joined(variables, " ",
                [&](const Atom& variable) { return fmt::format("{0}v{1} = v{1};", target, variable.bits); });
}

std::string CTypes::name(Atoms atoms) {
  if (atoms.empty()) return "void";
  return atoms.size() == 1 ? std::string(variable_type(atoms[0].type)) : fmt::format("Tuple{}", tuple_number(atoms));
}

std::string_view CTypes::variable_type(Type type) {
  if (type.is(Primitive::string)) define_string();
  if (type.is(Sort::primitive)) return c_primitive(type.primitive());
  return context_.remembered(type, [&] { return new_variable_type(type); });
}

std::string CTypes::new_variable_type(Type type) {
  if (type.is(Sort::macro))
    return joined(type.parts(), "", [&](const residual::MacroPart& part) { return piece(part.kind(), part.content); });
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

bool is_plain_literal(Literal literal) {
  return is_float(literal.type) ? std::isfinite(literal.as_float()) : literal.type <= Primitive::boolean;
}

void write_plain_literal(Buffer& text, Literal literal) {
  static constexpr std::array<std::string_view, 10> suffixes = {"", "", "l", "ll", "u", "u", "ul", "ull", "f", ""};
  if (literal.type == Primitive::boolean) return literal.bits != 0 ? text.add("true") : text.add("false");
  // C has no negative literals, and no signed type holds the negation of this one.
  if (literal.type == Primitive::i64 && literal.as_signed() == std::numeric_limits<std::int64_t>::min())
    return text.add("INT64_MIN");
  is_integer(literal.type) ? write_integer(text, literal) : text.add(float_text(literal));
  text.add(suffixes[static_cast<std::size_t>(literal.type)]);
}

std::string CTypes::literal(Literal literal) {
  if (is_plain_literal(literal)) return written([&](Buffer& text) { write_plain_literal(text, literal); });
  if (literal.type == Primitive::character) return character(literal);
  if (literal.type == Primitive::string) {
    define_string();
    return fmt::format("StringLit({}, {})", literal.as_string().text().size() + 1, string_constant(literal));
  }
  seen_.needs_math = true;
  return fmt::format("{}HUGE_VAL{}", literal.as_float() < 0 ? "-" : "", literal.type == Primitive::f32 ? "F" : "");
}

std::string CTypes::character(Literal literal) {
  if (const std::optional<unsigned char> byte = as_high_byte(literal)) {
    seen_.has_high_bytes = true;
    return fmt::format("'\\{:o}'", *byte);
  }
  if (is_wide_character(literal)) {
    context_.fail(ErrorCode::unsupported_type,
                  fmt::format("a `char` of the C backend is one byte, and `{}` takes more", bare_text(literal)));
  }
  return literal.bits == '\'' ? R"('\'')" : quoted_character(literal);
}

std::string CTypes::string_constant(Literal string) {
  const std::string_view text = string.as_string().text();
  if (text.find('\0') != std::string_view::npos)
    context_.fail(ErrorCode::unsupported_type, "a string of the C backend cannot hold the character U+0000");
  seen_.has_high_bytes |= !is_ascii(text);
  std::string quoted = quoted_string(text);
  constexpr std::string_view trigraph_ends = "=/'()!<>-";
  for (std::size_t at = quoted.find("??"); at != std::string::npos; at = quoted.find("??", at + 1)) {
    if (trigraph_ends.find(quoted[at + 2]) != std::string_view::npos) quoted.insert(at + 1, 1, '\\');
  }
  return quoted;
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
  for (const Atom& variable : in_field_order(variables)) {
    lines.add(declaration(variable), ";");
    embed(variable.type);
  }
}

void CTypes::embed(Type type) {
  if (type.is(Sort::union_of) && type.union_layout() == UnionLayout::stack) file_.embed({"US", union_number(type)});
}

void CTypes::write_closure_head(Lines lines, std::string_view self, Type function) {
  const Atoms argument = context_.variables_of(function.first());
  const std::string result = name(function.second());
  lines.add("int refc;");
  lines.add("void (*decref_fptr)(", self, " *);");
  lines.format("{} (*fptr)({} *{});", result, self,
               joined(argument, "", [&](const Atom& each) { return fmt::format(", {}", variable_type(each.type)); }));
}

std::string CTypes::count_changes(Atoms variables, std::string_view pattern, int change, bool may_be_unset) {
  Buffer text;
  for (const Atom& variable : variables) {
    if (!is_counted(variable.type)) continue;
    if (text.size() > 0) text.add(' ');
    const std::string expression = filled(pattern, [&](std::size_t) { return std::to_string(variable.bits); });
    // What releases any other pointer tests for null itself.
    if (may_be_unset && hazards_.null_closures && variable.type.is(Sort::function))
      text.add("if (", expression, " != NULL) ");
    write_count_change(text, variable.type, expression, change, [&](Type type) { text.add(number_of(type)); });
  }
  return std::string(text.text());
}

std::vector<Type> CTypes::pointers_in(Type type) {
  std::vector<Type> pointers;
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
        pointers.push_back(variable.type);
      }
    }
  }
  return pointers;
}

}  // namespace hopacsota::core::codegen
