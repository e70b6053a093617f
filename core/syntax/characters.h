#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hopacsota::core::syntax {

enum class CharacterClass : std::uint8_t { other, letter, digit, apostrophe, sign, opening, closing, blank, wide };

inline constexpr std::array<CharacterClass, 256> character_classes = [] {
  std::array<CharacterClass, 256> classes{};
  const auto set = [&](std::string_view bytes, CharacterClass to) {
    for (const char byte : bytes) classes[static_cast<unsigned char>(byte)] = to;
  };
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", CharacterClass::letter);
  set("0123456789", CharacterClass::digit);
  set("'", CharacterClass::apostrophe);
  set("!#$%&*+,-./:;<=>?@\\^`|~", CharacterClass::sign);
  set("([{", CharacterClass::opening);
  set(")]}", CharacterClass::closing);
  set(" \t\n", CharacterClass::blank);
  for (std::size_t byte = 128; byte < classes.size(); ++byte) classes[byte] = CharacterClass::wide;
  return classes;
}();

constexpr CharacterClass classify(char byte) { return character_classes[static_cast<unsigned char>(byte)]; }

struct Character {
  char32_t point;
  std::uint32_t bytes;
};

/// The first character of a text that is UTF-8 and not empty.
Character first_character(std::string_view text);
bool is_letter(char32_t point);
bool is_digit(char32_t point);
bool is_upper_case(char32_t point);

}  // namespace hopacsota::core::syntax
