#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "sched/support/words.h"

namespace hopacsota::sched {

/// Combines two words into one, by a folded 128-bit product.
inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  const auto product = static_cast<__uint128_t>(left ^ 0x2d358dccaa6c78a5U) * (right ^ 0x8bb84b93962eacc9U);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// Keys are a few words long. On them xxHash measures slower: see docs/performance.md.
inline std::uint64_t hash_bytes(std::uint64_t salt, std::string_view bytes) {
  const auto load = [&]<class Integer>(std::size_t offset, Integer value) -> std::uint64_t {
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
  };
  const std::size_t size = bytes.size();
  std::uint64_t hash = salt + size * 0x9e3779b97f4a7c15U;
  if (size >= 8) {
    std::size_t offset = 0;
    for (; offset + 16 < size; offset += 16) hash = mix(load(offset, Word{}), load(offset + 8, Word{}) ^ hash);
    return mix(load(size >= 16 ? size - 16 : 0, Word{}), load(size - 8, Word{}) ^ hash);
  }
  if (size >= 4) return mix(load(0, std::uint32_t{}) << 32U | load(size - 4, std::uint32_t{}), hash);
  Word word = 0;
  for (const char byte : bytes) word = word << 8U | static_cast<unsigned char>(byte);
  return mix(word, hash);
}

inline std::uint64_t hash_words(std::uint64_t salt, Words words) {
  return hash_bytes(salt, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace hopacsota::sched
