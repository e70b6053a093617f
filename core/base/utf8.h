#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/base/literal.h"

namespace hopacsota::core {

/// The offset of the first byte that is not UTF-8, or `npos`.
std::size_t first_invalid_utf8(std::string_view text);

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

// Where a string is its bytes, a `char` above 127 is a byte that came from one, or a character that no byte can hold.
// The first is kept as half a surrogate pair, which no source can spell, so that the two stay apart.
inline constexpr std::uint64_t high_byte_mark = 0xDC00;

inline Literal character_of_byte(unsigned char byte) {
  return {Primitive::character, byte < 0x80 ? byte : high_byte_mark + byte};
}
inline std::optional<unsigned char> as_high_byte(Literal character) {
  return character.bits >> 8 == high_byte_mark >> 8 ? std::optional<unsigned char>(character.bits) : std::nullopt;
}
inline bool is_wide_character(Literal character) { return character.bits >= 0x80 && !as_high_byte(character); }

}  // namespace hopacsota::core
