// Types are numbered at their first mention, and a string literal mentions one, so each piece of an expression is
// computed in a statement of its own wherever two of them could.

#include "core/codegen/c/expressions.h"

#include "core/codegen/c/ownership.h"

namespace hopacsota::core::codegen {
namespace {

/// A builtin's text, with `{}` for each argument; or nothing.
std::string_view pattern_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::dyn: return "{}";
    case Builtin::array_index: return "{}->ptr[{}]";
    case Builtin::array_length: return "{}->len";
    case Builtin::string_length: return "{}->len-1";
    case Builtin::add: return "{} + {}";
    case Builtin::subtract: return "{} - {}";
    case Builtin::multiply: return "{} * {}";
    case Builtin::divide: return "{} / {}";
    case Builtin::remainder: return "{} % {}";
    case Builtin::less: return "{} < {}";
    case Builtin::less_equal: return "{} <= {}";
    case Builtin::equal: return "{} == {}";
    case Builtin::not_equal: return "{} != {}";
    case Builtin::greater: return "{} > {}";
    case Builtin::greater_equal: return "{} >= {}";
    case Builtin::bool_and: return "{} && {}";
    case Builtin::bool_or: return "{} || {}";
    case Builtin::bitwise_and: return "{} & {}";
    case Builtin::bitwise_or: return "{} | {}";
    case Builtin::bitwise_xor: return "{} ^ {}";
    case Builtin::bitwise_complement: return "~{}";
    case Builtin::shift_left: return "{} << {}";
    case Builtin::shift_right: return "{} >> {}";
    case Builtin::negate: return "-{}";
    default: return {};
  }
}

std::string_view float_suffix(const Statement& statement) { return statement.type.is(Primitive::f32) ? "f" : ""; }

}  // namespace

std::string CExpressions::list(Atoms atoms) {
  return joined(atoms, ", ", [&](const Atom& each) { return atom(each); });
}

std::string CExpressions::value(Atoms atoms) {
  std::string members = list(atoms);
  return atoms.size() > 1 ? fmt::format("TupleCreate{}({})", types_.tuple_number(atoms), members) : members;
}

std::string CExpressions::characters(const Atom& string) {
  return string.is_variable ? variable_name(string.bits) + "->ptr" : types_.string_constant(string.literal());
}

void CExpressions::add_global(std::string_view line) {
  known_globals_.of(context_.name(line).word(), [&](std::size_t /*number*/) { Lines(globals_).add(line); });
}

std::string CExpressions::macro(const Statement& statement) {
  return spliced(statement.arguments, "-", [&](const Argument& piece) {
    if (piece.kind == lowered::PieceKind::term) return value(piece.atoms);
    return piece.kind == lowered::PieceKind::spliced_term ? list(piece.atoms) : types_.piece(piece.kind, piece.content);
  });
}

std::string CExpressions::expression(const Statement& statement) {
  switch (statement.operation) {
    case Operation::builtin: return builtin(statement);
    case Operation::array_literal: return array_literal(statement);
    case Operation::write_field: return layout_assignment(statement);
    case Operation::apply:
      return fmt::format("{0}->fptr({0}{1}{2})", atom(statement.atoms(0)[0]), statement.atoms(1).empty() ? "" : ", ",
                         list(statement.atoms(1)));
    case Operation::box: {
      const std::string payload = list(statement.atoms(0));
      return fmt::format("{}{}_{}({})", union_family(statement.subject), types_.union_number(statement.subject),
                         statement.detail, payload);
    }
    default: context_.refuse(statement);
  }
}

std::string CExpressions::builtin(const Statement& statement) {
  const Type subject = statement.subject;
  switch (statement.builtin) {
    case Builtin::size_of: return fmt::format("sizeof({})", types_.name(subject));
    case Builtin::convert: return fmt::format("({}){}", types_.name(subject), value(statement.atoms(0)));
    case Builtin::array_create: return new_array(statement);
    case Builtin::string_index:
      return fmt::format("{}[{}]", characters(statement.atoms(0)[0]), value(statement.atoms(1)));
    case Builtin::string_slice: return slice(statement);
    case Builtin::less:
    case Builtin::less_equal:
    case Builtin::equal:
    case Builtin::not_equal:
    case Builtin::greater:
    case Builtin::greater_equal: return comparison(statement);
    case Builtin::multiply: {
      // C would multiply these as signed integers, which must not overflow.
      const bool is_promoted =
          statement.type.is(Primitive::u16) && statement.atoms(0)[0].is_variable && statement.atoms(1)[0].is_variable;
      return (is_promoted ? "(uint32_t)" : "") + operator_of(statement);
    }
    case Builtin::shift_left: {
      const bool is_cast = hazards_.negative_shifts && statement.type.is(is_signed_integer);
      return (!is_cast ? "" : statement.type.is(Primitive::i64) ? "(uint64_t)" : "(uint32_t)") + operator_of(statement);
    }
    case Builtin::remainder:
      return statement.type.is(is_float) ? binary_math(statement, "fmod") : operator_of(statement);
    case Builtin::array_index:
      return types_.name(statement.type) == "void" ? "/* void array index */" : operator_of(statement);
    case Builtin::array_index_set: return array_assignment(statement);
    case Builtin::layout_to_heap:
    case Builtin::layout_to_heap_mutable:
    case Builtin::layout_to_stack_mutable: {
      const std::size_t number = types_.layout_number(subject);
      return fmt::format("{}Create{}({})", layout_family(subject), number, list(statement.atoms(0)));
    }
    case Builtin::union_tag:
      return value(statement.atoms(0)) +
             (statement.atoms(0)[0].type.union_layout() == UnionLayout::heap ? "->tag" : ".tag");
    case Builtin::power: return binary_math(statement, "pow");
    case Builtin::log: return math(statement, "log");
    case Builtin::exp: return math(statement, "exp");
    case Builtin::tanh: return math(statement, "tanh");
    case Builtin::sqrt: return math(statement, "sqrt");
    case Builtin::sin: return math(statement, "sin");
    case Builtin::cos: return math(statement, "cos");
    case Builtin::nan_is: return math(statement, "isnan");
    case Builtin::printf: return printed(statement);
    default: return operator_of(statement);
  }
}

std::string CExpressions::math(const Statement& statement, std::string_view function) {
  include("math.h");
  return fmt::format("{}{}({})", function, float_suffix(statement), value(statement.atoms(0)));
}

std::string CExpressions::binary_math(const Statement& statement, std::string_view function) {
  seen_.needs_math = true;
  return fmt::format("{}{}({},{})", function, float_suffix(statement), value(statement.atoms(0)),
                     value(statement.atoms(1)));
}

std::string CExpressions::operator_of(const Statement& statement) {
  const std::string_view pattern = pattern_of(statement.builtin);
  if (pattern.empty()) context_.refuse(statement);
  return filled(pattern, [&](std::size_t index) { return value(statement.atoms(index)); });
}

std::string CExpressions::comparison(const Statement& statement) {
  const std::string_view pattern = pattern_of(statement.builtin);
  const Type type = statement.atoms(0)[0].type;
  if (type.is(Primitive::string)) {
    const std::string order =
        fmt::format("strcmp({}, {})", characters(statement.atoms(0)[0]), characters(statement.atoms(1)[0]));
    return filled(pattern, [&](std::size_t index) { return index == 0 ? order : "0"; });
  }
  const bool orders_characters =
      type.is(Primitive::character) && !statement.is(Builtin::equal) && !statement.is(Builtin::not_equal);
  seen_.orders_characters |= orders_characters;
  const char* cast = orders_characters && hazards_.signed_order ? "(uint8_t)" : "";
  return filled(pattern, [&](std::size_t index) { return cast + value(statement.atoms(index)); });
}

std::string CExpressions::slice(const Statement& statement) {
  types_.define_slicing();
  const Atom& string = statement.atoms(0)[0];
  const std::string length = string.is_variable ? variable_name(string.bits) + "->len-1"
                                                : std::to_string(string.literal().as_string().text().size());
  return fmt::format("StringSlice({}, {}, {}, {})", characters(string), length, value(statement.atoms(1)),
                     value(statement.atoms(2)));
}

std::string CExpressions::new_array(const Statement& statement) {
  const std::size_t number = types_.array_number(statement.subject);
  const std::vector<Type> pointers = types_.pointers_in(statement.subject);
  seen_.has_null_closures |= std::ranges::any_of(pointers, [](Type type) { return type.is(Sort::function); });
  return fmt::format("ArrayCreate{}({}, {})", number, value(statement.atoms(0)), !pointers.empty());
}

std::string CExpressions::array_literal(const Statement& statement) {
  const std::string elements =
      joined(statement.arguments, ",", [&](const Argument& element) { return value(element.atoms); });
  const std::size_t number = types_.array_number(statement.subject);
  const Atoms fields = context_.variables_of(statement.subject);
  if (fields.empty()) return fmt::format("ArrayCreate{}({}, false)", number, statement.arguments.size());
  seen_.has_counted_array_literal |=
      !statement.arguments.empty() && std::ranges::any_of(fields, [&](const Atom& field) {
        return is_counted(field.type) && !types_.pointers_in(field.type).empty();
      });
  return fmt::format("ArrayLit{}({}, ({} []){{{}}})", number, statement.arguments.size(),
                     types_.name(statement.subject), elements);
}

std::string CExpressions::array_assignment(const Statement& statement) {
  const std::string element = value(statement.atoms(2));
  if (element.empty()) return "/* void array set */";
  const Atom& array = statement.atoms(0)[0];
  types_.array_number(array.type.inner());
  const std::size_t number = types_.array_assignment_number(context_.variables_of(array.type.inner()));
  return fmt::format("AssignArray{}(&({}->ptr[{}]), {})", number, atom(array), value(statement.atoms(1)), element);
}

std::string CExpressions::layout_assignment(const Statement& statement) {
  const Atom& layout = statement.atoms(0)[0];
  types_.layout_number(layout.type);
  const Atoms fields = context_.fields_of(statement);
  std::size_t index = 0;
  const std::string pairs = joined(fields, ", ", [&](const Atom& field) {
    return fmt::format("&(v{}->v{}), {}", layout.bits, field.bits, atom(statement.atoms(1)[index++]));
  });
  return fmt::format("AssignMut{}({})", types_.layout_assignment_number(renumbered(fields)), pairs);
}

std::string CExpressions::printed(const Statement& statement) {
  const std::string values = joined(statement.atoms(1), "", [&](const Atom& each) {
    return ", " + (each.type.is(Primitive::string) ? characters(each) : atom(each));
  });
  return fmt::format("printf({}{})", characters(statement.atoms(0)[0]), values);
}

}  // namespace hopacsota::core::codegen
