#pragma once

// The nodes of an environment in a key, as `keys.h` lays them out.

#include "core/eval/values/value.h"

namespace hopacsota::core::eval {

/// The form of the last node, which no value has.
inline constexpr auto environment_form = static_cast<Form>(0xFF);
inline constexpr Word count_bits = 24;

struct KeyNode {
  Form form;
  std::uint8_t variant;
  Words plain;
  Words parts;

  Literal literal() const { return {static_cast<Primitive>(variant), plain[0]}; }
  const lowered::Lambda& lambda() const { return *sched::from_word<lowered::Lambda>(plain[0]); }
  std::span<const Type> types_from(std::size_t first) const {
    return {reinterpret_cast<const Type*>(plain.data() + first), plain.size() - first};
  }
};

inline Word head_of(Form form, Word variant, Word plain, Word parts) {
  return static_cast<Word>(form) | variant << 8 | plain << 16 | parts << (16 + count_bits);
}

/// Removes the first node from the words.
inline KeyNode take_node(Words& words) {
  const Word head = words[0];
  const std::size_t plain = head >> 16 & ((Word{1} << count_bits) - 1);
  const std::size_t parts = head >> (16 + count_bits);
  const KeyNode node{static_cast<Form>(head), static_cast<std::uint8_t>(head >> 8), words.subspan(1, plain),
                     words.subspan(1 + plain, parts)};
  words = words.subspan(1 + plain + parts);
  return node;
}

}  // namespace hopacsota::core::eval
