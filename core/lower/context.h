#pragma once

#include <tsl/robin_map.h>

#include <array>

#include "core/lower/lower.h"

namespace hopacsota::core::lowered {

/// What the definitions of one piece share.
class Context {
 public:
  Context(Lowered& result, Slots slots, const Dialect& rules, sched::Interner& interner, sched::Stack& calls)
      : piece(result.piece), dialect(rules), names(interner), stack(calls), slots_(slots), mentions_(result.mentions) {}

  TermId term(const infer::Global& global) { return static_cast<TermId>(mention(global)); }
  TypeId type(const infer::Global& global);

  Piece& piece;
  const Dialect& dialect;
  sched::Interner& names;
  sched::Stack& stack;

  struct AddressHash {
    std::size_t operator()(const void* address) const { return sched::to_word(address) * 0x9E3779B97F4A7C15U >> 32U; }
  };
  /// The inferred types that have been lowered and mention no variable.
  tsl::robin_map<const infer::Type*, TypeId, AddressHash> closed_types{128};

 private:
  std::uint32_t mention(const infer::Global& global) {
    const std::uint32_t index = slots_.index_of(global);
    if (std::exchange(mentioned_[index % mentioned_.size()], &global) != &global) mentions_.push_back(&global);
    return index * Slots::bytes;
  }

  Slots slots_;
  std::vector<const infer::Global*>& mentions_;
  /// Some of the mentions so far.
  std::array<const infer::Global*, 128> mentioned_ = {};
  tsl::robin_map<const infer::Global*, TypeId, AddressHash> types_;
};

}  // namespace hopacsota::core::lowered
