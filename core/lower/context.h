#pragma once

#include <tsl/robin_map.h>

#include <array>

#include "core/lower/lower.h"

namespace hopacsota::core::lowered {

/// What the definitions of one piece share.
class Context {
 public:
  Context(const Order& order, Lowered& result, const Dialect& rules, sched::Interner& interner, sched::Stack& calls)
      : piece(result.piece), dialect(rules), names(interner), stack(calls), order_(order), result_(result) {}

  TermId term(const infer::Global& global) { return static_cast<TermId>(mention(global)); }
  TypeId type(const infer::Global& global);

  /// The node of an inferred type or a global, if it has been lowered and mentions no variable; or none.
  TypeId closed_type(const void* source) const {
    if (const auto known = closed_types_.find(source); known != closed_types_.end()) return known->second;
    return order_.shared_types.empty() ? TypeId::none : shared_type(source);
  }
  /// How much has been written, without what later pieces will share.
  std::size_t unshared_bytes() const { return piece.bytes().size() - shared_bytes_; }
  void add_closed_type(const void* source, TypeId id, std::size_t unshared_bytes_before);

  Piece& piece;
  const Dialect& dialect;
  sched::Interner& names;
  sched::Stack& stack;

  struct AddressHash {
    std::size_t operator()(const void* address) const { return sched::to_word(address) * 0x9E3779B97F4A7C15U >> 32U; }
  };

 private:
  std::uint32_t mention(const infer::Global& global) {
    const std::uint32_t index = order_.slots.index_of(global);
    if (std::exchange(mentioned_[index % mentioned_.size()], &global) != &global) result_.mentions.push_back(&global);
    return index * Slots::bytes;
  }
  TypeId shared_type(const void* source) const;

  const Order& order_;
  Lowered& result_;
  /// Some of the mentions so far.
  std::array<const infer::Global*, 128> mentioned_ = {};
  tsl::robin_map<const void*, TypeId, AddressHash> closed_types_{std::min<std::size_t>(order_.room / 128, 128)};
  std::size_t shared_bytes_ = 0;
};

}  // namespace hopacsota::core::lowered
