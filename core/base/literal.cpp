#include "core/base/literal.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "core/base/utf16.h"

namespace hopacsota::core {
namespace {

template <class Number>
std::errc read_whole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

template <class Integer>
std::optional<Literal> parse_integer(std::string_view text, Primitive type) {
  Integer value = 0;
  if (read_whole(text, value) != std::errc{}) return std::nullopt;
  const Literal literal = Literal::of_integer(type, static_cast<std::uint64_t>(value));
  return literal.bits == static_cast<std::uint64_t>(value) ? std::optional(literal) : std::nullopt;
}

template <class Float>
std::optional<Literal> parse_float(std::string_view text, Primitive type) {
  Float value = 0;
  const std::errc error = read_whole(text, value);
  if (error == std::errc::result_out_of_range) {
    // What does not fit becomes an infinity or a zero.
    long double wide = 0;
    if (read_whole(text, wide) != std::errc{}) return std::nullopt;
    value = static_cast<Float>(wide);
  } else if (error != std::errc{}) {
    return std::nullopt;
  }
  return Literal::of_float(type, value);
}

std::string non_finite_text(double value) {
  if (std::isnan(value)) return "NaN";
  return value < 0 ? "-Infinity" : "Infinity";
}

template <class Float>
std::string shortest_text(Float value, int first_large_exponent) {
  if (!std::isfinite(value)) return non_finite_text(value);
  std::array<char, 32> buffer{};
  char* end = std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific).ptr;
  std::string digits(buffer.data(), end);
  const std::size_t mark = digits.find('e');
  const int exponent = std::stoi(digits.substr(mark + 1));
  digits.resize(mark);
  const char* sign = std::signbit(value) ? "-" : "";
  if (exponent >= first_large_exponent || exponent <= -5) return fmt::format("{}{}E{:+03}", sign, digits, exponent);

  std::erase(digits, '.');
  if (exponent < 0) return fmt::format("{}0.{}{}", sign, std::string(-exponent - 1, '0'), digits);
  const auto whole_digits = static_cast<std::size_t>(exponent) + 1;
  if (digits.size() > whole_digits) {
    digits.insert(whole_digits, 1, '.');
  } else {
    digits.resize(whole_digits, '0');
  }
  return sign + digits;
}

}  // namespace

std::string_view spelling(Primitive type) {
  static constexpr std::array<std::string_view, primitive_count> spellings = {
      "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "bool", "string", "char"};
  return spellings[static_cast<std::size_t>(type)];
}

Literal Literal::of_integer(Primitive type, std::uint64_t value) {
  const unsigned unused_bits = 64 - (8U << (static_cast<unsigned>(type) % 4));
  value <<= unused_bits;
  if (!is_signed_integer(type)) return {type, value >> unused_bits};
  return {type, static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> unused_bits)};
}

std::optional<Literal> parse_number(std::string_view text, Primitive type) {
  if (type == Primitive::f32) return parse_float<float>(text, type);
  if (type == Primitive::f64) return parse_float<double>(text, type);
  if (is_signed_integer(type) || (is_integer(type) && text == "-0")) return parse_integer<std::int64_t>(text, type);
  if (is_integer(type)) return parse_integer<std::uint64_t>(text, type);
  return std::nullopt;
}

std::string bare_text(Literal literal) {
  switch (literal.type) {
    case Primitive::f32: return shortest_text(static_cast<float>(literal.as_float()), 9);
    case Primitive::f64: return shortest_text(literal.as_float(), 17);
    case Primitive::boolean: return literal.bits != 0 ? "True" : "False";
    case Primitive::string: return std::string(literal.as_string().text());
    case Primitive::character: return from_utf16(std::u16string(1, static_cast<char16_t>(literal.bits)));
    default:
      return is_signed_integer(literal.type) ? std::to_string(literal.as_signed()) : std::to_string(literal.bits);
  }
}

std::string shown_text(Literal literal) {
  if (literal.type == Primitive::boolean) return literal.bits != 0 ? "true" : "false";
  if (!is_number(literal.type)) return bare_text(literal);
  const bool has_decimals = is_float(literal.type) && std::isfinite(literal.as_float());
  return (has_decimals ? fmt::format("{:.6f}", literal.as_float()) : bare_text(literal)).append(spelling(literal.type));
}

}  // namespace hopacsota::core
