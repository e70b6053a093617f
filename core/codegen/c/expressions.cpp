// Types are numbered at their first mention, and a string literal mentions one, so each piece of an expression is
// computed in a statement of its own wherever two of them could.

#include "core/codegen/c/expressions.h"

#include "core/codegen/print_format.h"

#include "core/codegen/c/array_sizes.h"
#include "core/codegen/c/ownership.h"
#include "core/residual/globals.h"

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

const char* integer_format(const Atom& integer) { return integer.type.is(is_signed_integer) ? "%lld" : "%llu"; }

}  // namespace

std::string_view plain_c_pattern(const Statement& statement) {
  switch (statement.builtin) {
    case Builtin::less:
    case Builtin::less_equal:
    case Builtin::greater:
    case Builtin::greater_equal:
      if (statement.atoms(0)[0].type.is(Primitive::character)) return {};
      [[fallthrough]];
    case Builtin::equal:
    case Builtin::not_equal:
      if (statement.atoms(0)[0].type.is(Primitive::string)) return {};
      break;
    case Builtin::shift_left:
      if (statement.type.is(is_signed_integer)) return {};
      break;
    case Builtin::remainder:
      if (statement.type.is(is_float)) return {};
      break;
    default: break;
  }
  return pattern_of(statement.builtin);
}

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
  if (context_.input().dialect.repeats_global_fragments && residual::is_fragment(line))
    return Lines(globals_).add(line);
  known_globals_.of(context_.name(line).word(), [&](std::size_t /*number*/) { Lines(globals_).add(line); });
}

std::string CExpressions::macro(const Statement& statement) {
  return spliced(statement.arguments, "-", [&](const Argument& piece) {
    if (piece.kind == lowered::PieceKind::term) return value(piece.atoms);
    return piece.kind == lowered::PieceKind::spliced_term ? list(piece.atoms) : types_.piece(piece.kind, piece.content);
  });
}

std::string CExpressions::expression(const Statement& statement) {
  if (statement.operation == Operation::builtin) return builtin(statement);
  if (statement.operation != Operation::array_literal) context_.refuse(statement);
  return array_literal(statement);
}

std::string CExpressions::builtin(const Statement& statement) {
  const Type subject = statement.subject;
  switch (statement.builtin) {
    case Builtin::size_of: return fmt::format("sizeof({})", types_.name(subject));
    case Builtin::array_create: return new_array(statement);
    case Builtin::string_index:
      return fmt::format("{}[{}]", characters(statement.atoms(0)[0]), value(statement.atoms(1)));
    case Builtin::string_slice: return slice(statement);
    case Builtin::static_string_concat:
      types_.define_concatenation();
      return fmt::format("StringConcat({}, {})", counted_characters(statement.atoms(0)[0]),
                         counted_characters(statement.atoms(1)[0]));
    case Builtin::prim_to_string: return as_string(statement.atoms(0)[0]);
    case Builtin::stdout_flush: return "fflush(stdout)";
    case Builtin::monotonic_delay:
      include("poll.h");
      return fmt::format("poll(NULL, 0, {})", value(statement.atoms(0)));
    case Builtin::array_fetch_add:
      return fmt::format("__atomic_fetch_add(&({}->ptr[{}]), {}, __ATOMIC_SEQ_CST)", value(statement.atoms(0)),
                         value(statement.atoms(1)), value(statement.atoms(2)));
    case Builtin::less:
    case Builtin::less_equal:
    case Builtin::equal:
    case Builtin::not_equal:
    case Builtin::greater:
    case Builtin::greater_equal: return comparison(statement);
    case Builtin::shift_left:
      seen_.has_signed_shift = true;
      return (!hazards_.negative_shifts           ? ""
              : statement.type.is(Primitive::i64) ? "(uint64_t)"
                                                  : "(uint32_t)") +
             operator_of(statement);
    case Builtin::remainder: return binary_math(statement, "fmod");
    case Builtin::union_tag: return tag(statement.atoms(0)[0]);
    case Builtin::power: return binary_math(statement, "pow");
    case Builtin::log: return math(statement, "log");
    case Builtin::exp: return math(statement, "exp");
    case Builtin::tanh: return math(statement, "tanh");
    case Builtin::sqrt: return math(statement, "sqrt");
    case Builtin::sin: return math(statement, "sin");
    case Builtin::cos: return math(statement, "cos");
    case Builtin::nan_is: return math(statement, "isnan");
    case Builtin::printf: return printed(statement);
    default: context_.refuse(statement);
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
  return filled(pattern_of(statement.builtin), [&](std::size_t index) { return value(statement.atoms(index)); });
}

/// Of strings, or of the order of characters.
std::string CExpressions::comparison(const Statement& statement) {
  const std::string_view pattern = pattern_of(statement.builtin);
  const Type type = statement.atoms(0)[0].type;
  if (type.is(Primitive::string)) {
    const std::string order =
        fmt::format("strcmp({}, {})", characters(statement.atoms(0)[0]), characters(statement.atoms(1)[0]));
    return filled(pattern, [&](std::size_t index) { return index == 0 ? order : "0"; });
  }
  seen_.orders_characters = true;
  const char* cast = hazards_.signed_order ? "(uint8_t)" : "";
  return filled(pattern, [&](std::size_t index) { return cast + value(statement.atoms(index)); });
}

std::string CExpressions::tag(const Atom& variable) {
  const Type cases = variable.type;
  const std::string position = atom(variable) + (cases.union_layout() == UnionLayout::heap ? "->tag" : ".tag");
  std::size_t index = 0;
  const auto next_tag = [&](Type /*payload*/) { return std::to_string(cases.tag(index++, context_.input().dialect)); };
  const std::size_t count = cases.members().size();
  const bool has_gaps = count > 0 && cases.tag(count - 1, context_.input().dialect) != count - 1;
  return has_gaps ? fmt::format("((const int32_t []){{{}}})[{}]", joined(cases.members(), ",", next_tag), position)
                  : position;
}

/// A pointer, and a length without the final zero.
std::string CExpressions::counted_characters(const Atom& string) {
  const std::string length = string.is_variable ? variable_name(string.bits) + "->len-1"
                                                : std::to_string(string.literal().as_string().text().size());
  return characters(string) + ", " + length;
}

std::string CExpressions::slice(const Statement& statement) {
  types_.define_slicing();
  return fmt::format("StringSlice({}, {}, {})", counted_characters(statement.atoms(0)[0]), value(statement.atoms(1)),
                     value(statement.atoms(2)));
}

std::string CExpressions::as_string(const Atom& primitive) {
  include("stdarg.h");
  types_.define_formatting();
  if (primitive.type.is(Primitive::boolean))
    return fmt::format(R"(StringFormat("%s", {} ? "true" : "false"))", atom(primitive));
  if (primitive.type.is(Primitive::character)) return fmt::format(R"(StringFormat("%c", {}))", atom(primitive));
  return fmt::format(R"(StringFormat("{}", {}))", integer_format(primitive), widened(primitive));
}

std::string CExpressions::widened(const Atom& integer) {
  return (integer.type.is(is_signed_integer) ? "(long long)" : "(unsigned long long)") + atom(integer);
}

std::string CExpressions::new_array(const Statement& statement) {
  const std::size_t number = types_.array_number(statement.subject);
  const std::vector<Type> pointers = types_.pointers_in(statement.subject);
  seen_.has_null_closures |= std::ranges::any_of(pointers, [](Type type) { return type.is(Sort::function); });
  if (!context_.input().dialect.checks_array_sizes) {
    const Atom& length = statement.atoms(0)[0];
    seen_.has_computed_length |= length.is_variable;
    seen_.has_large_array |= !length.is_variable && is_large_array(context_, statement.subject, length.bits);
  }
  return fmt::format("ArrayCreate{}({}, {})", number, value(statement.atoms(0)),
                     !pointers.empty() || context_.input().dialect.zeroes_arrays);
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

std::string CExpressions::printed_portably(const Statement& statement) {
  std::string format;
  std::string values;
  for (const auto& [text, value] : printed_pieces(context_, statement)) {
    for (const char letter : text) format.append(letter == '%' ? 2 : 1, letter);
    if (value == nullptr) continue;
    const bool is_string = value->type.is(Primitive::string);
    format += is_string ? "%s" : integer_format(*value);
    values.append(", ").append(is_string ? characters(*value) : widened(*value));
  }
  return fmt::format("printf({}{})", types_.string_constant(Literal::of_string(context_.name(format))), values);
}

std::string CExpressions::printed(const Statement& statement) {
  if (context_.input().dialect.has_portable_builtins) return printed_portably(statement);
  const std::string values = joined(statement.atoms(1), "", [&](const Atom& each) {
    return ", " + (each.type.is(Primitive::string) ? characters(each) : atom(each));
  });
  return fmt::format("printf({}{})", characters(statement.atoms(0)[0]), values);
}

}  // namespace hopacsota::core::codegen
