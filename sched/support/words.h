#pragma once

#include <cstdint>
#include <span>

namespace hopacsota::sched {

/// Keys and interned values are flat strings of words.
using Word = std::uint64_t;
using Words = std::span<const Word>;

template <class T>
Word to_word(const T* pointer) {
  return reinterpret_cast<Word>(pointer);
}

template <class T>
const T* from_word(Word word) {
  return reinterpret_cast<const T*>(word);  // NOLINT(performance-no-int-to-ptr): the inverse of to_word
}

}  // namespace hopacsota::sched
