// Strings and symbols. Lengths and indices count what the backend's strings are made of: bytes, or UTF-16 code units.

#include <fmt/core.h>

#include "core/base/utf16.h"
#include "core/base/utf8.h"
#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

std::u16string units_of(const Call& call, Value* string) {
  const std::string_view text = string->get<LiteralValue>().literal().as_string().text();
  call.evaluator.charge(text.size() / 64);
  if (!call.evaluator.program().strings_are_bytes) return to_utf16(text);
  std::u16string bytes;
  // In F#, a byte becomes the `char` of the same number.
  const bool is_c = call.evaluator.program().backend.text() == "C";
  for (const unsigned char byte : text) bytes += static_cast<char16_t>(is_c ? character_of_byte(byte).bits : byte);
  return bytes;
}

Value* string_of(const Call& call, std::string_view text) {
  return call.heap.literal(Literal::of_string(call.evaluator.intern(text)));
}

std::size_t position_in(const Call& call, const std::u16string& units, Value* index, std::size_t least = 0) {
  const Literal literal = index->get<LiteralValue>().literal();
  if (literal.bits >= units.size() || literal.bits < least) {
    call.evaluator.fail(ErrorCode::out_of_range,
                        least != 0 && literal.bits < least
                            ? fmt::format("this slice ends at {}, before its start at {}", bare_text(literal), least)
                            : fmt::format("a string of length {} has no index {}", units.size(), bare_text(literal)));
  }
  return literal.bits;
}

/// Checks a string and its indices, and says whether they are all literals.
bool are_literals(const Call& call, std::span<Value* const> values) {
  call.primitive_type(values[0], is_string, "a string");
  for (Value* index : values.subspan(1)) call.primitive_type(index, is_integer, "an integer");
  return std::ranges::all_of(values, [](const Value* value) { return value->form == Form::literal; });
}

std::int64_t position_of(Value* index) {
  const Literal literal = index->get<LiteralValue>().literal();
  return is_signed_integer(literal.type) ? literal.as_signed()
                                         : static_cast<std::int64_t>(std::min<Word>(literal.bits, INT64_MAX));
}

Value* as_i32(const Call& call, Value* index) {
  const std::int64_t position = position_of(index);
  if (position != static_cast<std::int32_t>(position))
    call.evaluator.fail_with_value(ErrorCode::out_of_range, "a position in a string must fit in an i32", index);
  return call.heap.literal(Literal::of_integer(Primitive::i32, position));
}

/// A slice may be empty. One that is out of range, or cuts a character, is left to fail at run time.
Value* checked_slice(const Call& call, const std::array<Value*, 3>& values) {
  const std::string_view text = call.string_literal(values[0]).text();
  const std::int64_t first = position_of(as_i32(call, values[1]));
  const std::int64_t end = position_of(as_i32(call, values[2])) + 1;
  if (first >= 0 && first <= end && end <= std::ssize(text)) {
    const std::string_view bytes = text.substr(first, end - first);
    if (first_invalid_utf8(bytes) == std::string_view::npos) return string_of(call, bytes);
  }
  return call.emit_shared({values[0], as_i32(call, values[1]), as_i32(call, values[2])},
                          call.types().primitive(Primitive::string));
}

void append_strings(const Call& call, Value* value, std::string& text) {
  if (value->form == Form::pair) {
    call.evaluator.deeper([&] { for_each_part(value, [&](Value* part) { append_strings(call, part, text); }); });
  } else if (value->form != Form::unit) {
    const std::string_view piece = call.string_literal(value).text();
    call.evaluator.charge(piece.size() / 4);
    text += piece;
  }
}

}  // namespace

Value* builtin::string_length(const Call& call) {
  const Type type = call.integer_type(0);
  Value* string = call.term(1);
  if (!are_literals(call, {&string, 1})) return call.emit_shared({string}, type, type);
  const std::size_t length = units_of(call, string).size();
  const Literal literal = Literal::of_integer(type.primitive(), length);
  if (literal.bits != length) {
    call.evaluator.fail(ErrorCode::out_of_range,
                        fmt::format("the length {} is no {}", length, spelling(type.primitive())));
  }
  return call.heap.literal(literal);
}

Value* builtin::string_index(const Call& call) {
  const auto values = call.terms<2>();
  if (!are_literals(call, values))
    return call.emit_shared({values[0], values[1]}, call.types().primitive(Primitive::character));
  const std::u16string units = units_of(call, values[0]);
  if (call.evaluator.program().dialect.strings_are_utf8 && values[1]->get<LiteralValue>().bits >= units.size())
    return call.emit_shared({values[0], as_i32(call, values[1])}, call.types().primitive(Primitive::character));
  return call.heap.literal({Primitive::character, units[position_in(call, units, values[1])]});
}

Value* builtin::string_slice(const Call& call) {
  const auto values = call.terms<3>();
  if (!are_literals(call, values))
    return call.emit_shared({values[0], values[1], values[2]}, call.types().primitive(Primitive::string));
  if (call.evaluator.program().dialect.strings_are_utf8) return checked_slice(call, values);
  const std::u16string units = units_of(call, values[0]);
  const std::size_t first = position_in(call, units, values[1]);
  const std::size_t last = position_in(call, units, values[2], first);
  if (!call.evaluator.program().strings_are_bytes)
    return string_of(call, from_utf16(units.substr(first, last - first + 1)));
  const std::string_view bytes = call.string_literal(values[0]).text().substr(first, last - first + 1);
  if (first_invalid_utf8(bytes) != std::string_view::npos) {
    call.evaluator.fail(
        ErrorCode::out_of_range,
        fmt::format("under the C backend a string's indices count bytes, and the slice from {} to {} cuts a character",
                    first, last));
  }
  return string_of(call, bytes);
}

Value* builtin::static_string_concat(const Call& call) {
  Value* pieces = call.term(0);
  if (auto* pair = pieces->as<Pair>(); pair != nullptr && call.evaluator.program().dialect.has_portable_builtins &&
                                       (pair->first->form == Form::variable || pair->second->form == Form::variable)) {
    call.primitive_type(pair->first, is_string, "a string");
    return call.emit_shared({pair->first, pair->second}, call.primitive_type(pair->second, is_string, "a string"));
  }
  std::string text;
  append_strings(call, pieces, text);
  // Two halves of a surrogate pair may have met.
  constexpr char surrogate_lead = '\xED';
  return string_of(call, text.find(surrogate_lead) == std::string::npos ? text : from_utf16(to_utf16(text)));
}

Value* builtin::prim_to_string(const Call& call) {
  Value* value = call.term(0);
  call.primitive_type(
      value, [](Primitive type) { return !is_float(type) && !is_string(type); }, "an integer, a bool or a char");
  return call.emit_shared({value}, call.types().primitive(Primitive::string));
}

Value* builtin::string_lit_to_symbol(const Call& call) { return call.heap.symbol(call.string_literal(call.term(0))); }

Value* builtin::symbol_to_string(const Call& call) {
  return call.heap.literal(Literal::of_string(call.evaluator.expect_symbol(call.term(0))));
}

Value* builtin::lit_to_symbol(const Call& call) {
  return call.heap.symbol(
      call.evaluator.intern(bare_text(call.evaluator.expect<LiteralValue>(call.term(0), "a literal").literal())));
}

Value* builtin::tag_to_symbol(const Call& call) {
  return call.heap.symbol(
      call.evaluator.intern(bare_text(call.literal(call.term(0), Primitive::i32, "an i32 literal"))));
}

Value* builtin::type_to_symbol(const Call& call) {
  return call.heap.symbol(call.evaluator.expect(call.type(0), Sort::symbol, "a symbol").symbol());
}

Value* builtin::lit_to_type_lit(const Call& call) {
  Value* value = call.term(0);
  if (auto* symbol = value->as<SymbolValue>()) return call.heap.symbol(symbol->name);
  return call.heap.type_literal(call.evaluator.expect<LiteralValue>(value, "a literal or a symbol").literal());
}

Value* builtin::type_lit_to_lit(const Call& call) {
  const Type type = call.evaluator.open_to_literal(call.type(0));
  return type.is(Sort::symbol) ? call.heap.symbol(type.symbol()) : call.heap.literal(type.literal());
}

}  // namespace hopacsota::core::eval
