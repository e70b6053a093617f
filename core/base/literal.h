#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/name.h"

namespace hopacsota::core {

enum class Primitive : std::uint8_t { i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, boolean, string, character };
inline constexpr std::size_t primitive_count = 13;

constexpr bool is_signed_integer(Primitive type) { return type <= Primitive::i64; }
constexpr bool is_integer(Primitive type) { return type <= Primitive::u64; }
constexpr bool is_float(Primitive type) { return type == Primitive::f32 || type == Primitive::f64; }
constexpr bool is_string(Primitive type) { return type == Primitive::string; }
constexpr bool is_number(Primitive type) { return type <= Primitive::f64; }

/// The type as Spiral spells it.
std::string_view spelling(Primitive type);

enum class Layout : std::uint8_t { heap, heap_mutable, stack_mutable, heap_refs, stack_refs };
inline constexpr std::array<std::string_view, 5> layout_names = {"heap", "mut", "stack_mut", "heap_refs", "stack_refs"};
enum class UnionLayout : std::uint8_t { stack, heap };
enum class FunctionForm : std::uint8_t { plain, pointer, closure };

struct Literal {
  Primitive type;
  /// An integer, extended to 64 bits by its sign; a float of either width, as a double; 0 or 1; a UTF-16 code unit;
  /// or a `Name`.
  std::uint64_t bits;

  static Literal of_bool(bool value) { return {Primitive::boolean, value ? 1U : 0U}; }
  static Literal of_string(Name text) { return {Primitive::string, text.word()}; }
  /// Wraps the value to the type's width.
  static Literal of_integer(Primitive type, std::uint64_t value);
  /// Rounds the value to the type's width.
  static Literal of_float(Primitive type, double value) {
    return {type, std::bit_cast<std::uint64_t>(type == Primitive::f32 ? static_cast<float>(value) : value)};
  }

  std::int64_t as_signed() const { return static_cast<std::int64_t>(bits); }
  double as_float() const { return std::bit_cast<double>(bits); }
  Name as_string() const { return Name::from_word(bits); }
};

/// Reads decimal text as a number of the given type; nothing if it is none or does not fit.
std::optional<Literal> parse_number(std::string_view text, Primitive type);

/// The literal with no suffix and no quotes. A float takes its shortest form that round-trips: `1`, `0.5`, `1E+17`.
std::string bare_text(Literal literal);

/// The literal as `print_static` shows it: `1i32`, `0.500000f32`, a string without quotes.
std::string shown_text(Literal literal);

}  // namespace hopacsota::core
