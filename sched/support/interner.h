#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "sched/support/words.h"

namespace hopacsota::sched {

/// An interned string of bytes. Within one interner, equal contents have equal addresses.
struct alignas(Word) Interned {
  std::uint32_t hash;
  std::uint32_t bytes;

  /// The contents follow the header.
  const Word* data() const { return reinterpret_cast<const Word*>(this + 1); }
  Words words() const { return {data(), bytes / sizeof(Word)}; }
  std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), bytes}; }
};

/// An insert-only table that any thread may use. Interning commutes, so it is no scheduling point.
class Interner {
 public:
  explicit Interner(std::uint64_t salt = 0);
  Interner(const Interner&) = delete;
  Interner& operator=(const Interner&) = delete;
  ~Interner();

  const Interned* intern(std::string_view bytes);
  const Interned* intern(Words words) {
    return intern({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
  }

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace hopacsota::sched
