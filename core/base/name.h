#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "sched/support/interner.h"

namespace hopacsota::core {

/// Interned UTF-8 text: an identifier, a symbol or a string literal. One program has one interner of names.
class Name {
 public:
  Name() = default;
  Name(sched::Interner& names, std::string_view text) : interned_(names.intern(text)) {}

  static Name from_word(sched::Word word) { return Name(sched::from_word<sched::Interned>(word)); }
  sched::Word word() const { return sched::to_word(interned_); }

  std::string_view text() const { return interned_->text(); }
  std::size_t hash() const { return interned_->hash; }
  explicit operator bool() const { return interned_ != nullptr; }
  bool operator==(const Name&) const = default;

 private:
  explicit Name(const sched::Interned* interned) : interned_(interned) {}

  const sched::Interned* interned_ = nullptr;
};

/// The order of record fields and union cases: by UTF-16 code unit.
bool sorts_before(Name left, Name right);

}  // namespace hopacsota::core

template <>
struct std::hash<hopacsota::core::Name> {
  std::size_t operator()(hopacsota::core::Name name) const { return name.hash(); }
};
