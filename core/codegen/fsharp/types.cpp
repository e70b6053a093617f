#include "core/codegen/fsharp/types.h"

#include <algorithm>
#include <cmath>

#include "core/base/utf16.h"
#include "core/base/utf8.h"

namespace hopacsota::core::codegen {

void write_fsharp_literal(Buffer& text, Literal literal) {
  static constexpr std::array<std::string_view, 10> suffixes = {"y", "s", "", "L", "uy", "us", "u", "UL", "f", ""};
  if (literal.type == Primitive::boolean) return literal.bits != 0 ? text.add("true") : text.add("false");
  if (literal.type == Primitive::string) return write_quoted_string(text, literal.as_string().text());
  if (literal.type == Primitive::character && literal.bits == 0) return text.add(R"('\000')");
  if (literal.type == Primitive::character) return text.add(quoted_character(literal));
  if (is_integer(literal.type)) {
    write_integer(text, literal);
  } else if (std::isinf(literal.as_float())) {
    text.add(std::string_view(literal.as_float() < 0 ? "-infinity" : "infinity"));
  } else {
    text.add(float_text(literal));
  }
  text.add(suffixes[static_cast<std::size_t>(literal.type)]);
}

std::string fsharp_identifier(Name name) {
  std::string text(name ? name.text() : "");
  if (!is_ascii(text)) {
    const std::u16string units = to_utf16(text);
    text.clear();
    for (const char16_t unit : units) text += unit < 128 ? static_cast<char>(unit) : '_';
  }
  for (char& letter : text) {
    if ((letter < '0' || letter > '9') && ((letter | 32) < 'a' || (letter | 32) > 'z')) letter = '_';
  }
  if (text.find_first_not_of('_') == std::string::npos) text.clear();
  return text;
}

std::string_view FsharpTypes::name(Type type) {
  if (type.is(Sort::primitive)) return fsharp_primitives[type.variant()];
  return context_.remembered(type, [&]() -> std::string {
    const Atoms variables = context_.variables_of(type);
    if (variables.empty()) return "unit";
    if (variables[0].type == type) return variable_type(type);
    const std::string members = joined(variables, " * ", [&](const Atom& variable) { return name(variable.type); });
    return variables.size() == 1 ? members : fmt::format("struct ({})", members);
  });
}

std::string FsharpTypes::piece(lowered::PieceKind kind, Word content) {
  if (kind == lowered::PieceKind::text) return std::string(Name::from_word(content).text());
  const Type type(content);
  if (kind == lowered::PieceKind::type) return std::string(name(type));
  if (type.is(Sort::symbol)) return std::string(type.symbol().text());
  return written([&](Buffer& text) { write_fsharp_literal(text, type.literal()); });
}

std::string FsharpTypes::variable_type(Type type) {
  if (type.is(Sort::union_of)) return union_name(type);
  if (type.is(Sort::macro)) return macro_type(type);
  if (type.is(Sort::array)) return fmt::format("({} [])", name(type.inner()));
  if (type.is(Sort::layout) && (type.layout() == Layout::heap || type.layout() == Layout::heap_mutable))
    return layout_name(type);
  require_function(type);
  const std::string_view domain = name(type.first());
  return fmt::format("({} -> {})", domain, name(type.second()));
}

void FsharpTypes::require_function(Type type) {
  const bool has_pointers = context_.input().dialect.has_function_pointers;
  if (!type.is(Sort::function) ||
      !(type.form() == FunctionForm::plain || (type.form() == FunctionForm::pointer && has_pointers)))
    context_.refuse(type);
}

std::string case_suffix(const Dialect& dialect, Type type, std::size_t index) {
  if (!dialect.uses_source_names) return std::to_string(index);
  const residual::Field& field = type.shape().fields()[index];
  std::string name = fsharp_identifier(field.name);
  if (name.empty()) return std::to_string(field.rank);
  // Two names can become one only by losing a letter.
  const auto collides = [&](const residual::Field& other) {
    return other != field && fsharp_identifier(other.name) == name;
  };
  const bool is_shared = name.find('_') != std::string::npos && std::ranges::any_of(type.shape().fields(), collides);
  return is_shared ? fmt::format("{}_{}", name, field.rank) : name;
}

std::string FsharpTypes::macro_type(Type type) {
  const auto parts = type.parts();
  const bool is_switch = context_.input().dialect.has_switch_type_macro && parts.size() == 2 &&
                         parts[0].kind() == lowered::PieceKind::text && parts[0].text().text() == "backend_switch " &&
                         parts[1].kind() == lowered::PieceKind::type && parts[1].type().is(Sort::record);
  if (!is_switch)
    return joined(parts, "", [&](const residual::MacroPart& part) { return piece(part.kind(), part.content); });
  const Type arms = parts[1].type();
  const auto index = arms.shape().find(context_.name(context_.input().backend.switch_name));
  if (!index) context_.fail(ErrorCode::unsupported_type, "this `backend_switch` type has no field `Fsharp`", arms);
  return std::string(name(arms.members()[*index]));
}

std::string FsharpTypes::union_name(Type type) {
  const bool on_heap = type.union_layout() == UnionLayout::heap;
  const auto named = [&](std::size_t number) { return fmt::format("{}{}", on_heap ? "UH" : "US", number); };
  return named((on_heap ? heap_unions_ : stack_unions_).of(type.word(), [&](std::size_t number) {
    for (const Type payload : type.members()) context_.variables_of(payload);
    std::string text;
    const Lines lines(text);
    if (type.members().empty() && context_.input().dialect.drops_uninhabited_cases) {
      lines.add(named(number), on_heap ? " = class end" : " = struct end");
    } else {
      lines.add(on_heap ? "" : "[<Struct>] ", named(number), " =");
    }
    for (std::size_t index = 0; index < type.members().size(); ++index) {
      const Atoms fields = context_.variables_of(type.members()[index]);
      const std::string payload = joined(fields, " * ", [&](const Atom& field) {
        return (on_heap ? "" : fmt::format("f{}_{} : ", index, field.bits)).append(name(field.type));
      });
      lines.indented().format("| {}_{}{}{}", named(number), case_suffix(context_.input().dialect, type, index),
                              fields.empty() ? "" : " of ", payload);
    }
    add_definition(text);
  }));
}

std::string FsharpTypes::layout_name(Type type) {
  const bool is_mutable = type.layout() == Layout::heap_mutable;
  const auto named = [&](std::size_t number) { return fmt::format("{}{}", is_mutable ? "Mut" : "Heap", number); };
  return named((is_mutable ? mutable_layouts_ : heap_layouts_).of(type.word(), [&](std::size_t number) {
    const std::string fields = joined(context_.variables_of(type.inner()), "; ", [&](const Atom& field) {
      return fmt::format("{}l{} : {}", is_mutable ? "mutable " : "", field.bits, name(field.type));
    });
    add_definition(named(number) + (fields.empty() ? "() = class end\n" : fmt::format(" = {{{}}}\n", fields)));
  }));
}

void FsharpTypes::add_definition(std::string_view text) {
  definitions_.append(definitions_.empty() ? "type " : "and ").append(text);
}

}  // namespace hopacsota::core::codegen
