#pragma once

#include <cstddef>

#include "sched/support/words.h"

namespace hopacsota::core {

/// Tables take the low bits of a hash, and those of an address say little.
struct WordHash {
  std::size_t operator()(sched::Word word) const { return word * 0x9E3779B97F4A7C15U >> 32; }
  std::size_t operator()(const void* address) const { return (*this)(sched::to_word(address)); }
};

}  // namespace hopacsota::core
