#pragma once

// Containers that grow in an arena. A package has thousands of small ones, and frees them all at once.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "core/base/name.h"
#include "sched/support/arena.h"

namespace hopacsota::core::infer {

template <class T>
class ArenaList {
 public:
  std::span<const T> view() const { return {first_, size_}; }
  std::uint32_t size() const { return size_; }
  T& operator[](std::size_t index) { return first_[index]; }

  void reserve(std::uint32_t count, sched::Arena& arena) {
    if (count <= capacity_) return;
    T* first = arena.array<T>(count).data();
    for (std::uint32_t index = 0; index < size_; ++index) new (first + index) T(first_[index]);
    first_ = first;
    capacity_ = count;
  }
  void add(const T& element, sched::Arena& arena) {
    if (capacity_ == 0) {
      first_ = arena.array<T>(capacity_ = 1).data();
    } else if (size_ == capacity_) {
      reserve(2 * size_, arena);
    }
    new (first_ + size_++) T(element);
  }

 private:
  T* first_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

/// A hash table with open addressing.
template <class Value>
class NameTable {
 public:
  const Value* find(Name name) const {
    if (size_ == 0) return nullptr;
    const Slot& slot = slot_for(name);
    return slot.name ? &slot.value : nullptr;
  }

  /// The name's value, which starts as `Value{}`.
  Value& at(Name name, sched::Arena& arena) {
    if (2 * size_ >= mask_) reserve(2 * size_ + 2, arena);
    Slot& slot = slot_for(name);
    if (!slot.name) ++size_;
    slot.name = name;
    return slot.value;
  }

  [[gnu::noinline]] void reserve(std::uint32_t count, sched::Arena& arena) {
    const std::span<const Slot> old = slots();
    const std::span<Slot> grown = arena.array<Slot>(std::bit_ceil(2 * std::max(count, size_) + 2));
    std::uninitialized_value_construct(grown.begin(), grown.end());
    slots_ = grown.data();
    mask_ = static_cast<std::uint32_t>(grown.size() - 1);
    for (const Slot& slot : old) {
      if (slot.name) slot_for(slot.name) = slot;
    }
  }

  struct Slot {
    /// None if the slot is free.
    Name name;
    Value value;
  };
  /// Their order depends on the salt of the names.
  std::span<const Slot> slots() const { return {slots_, slots_ == nullptr ? 0 : mask_ + 1}; }

 private:
  Slot& slot_for(Name name) const {
    std::size_t index = name.hash() & mask_;
    while (slots_[index].name != name && slots_[index].name) index = (index + 1) & mask_;
    return slots_[index];
  }

  Slot* slots_ = nullptr;
  std::uint32_t mask_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace hopacsota::core::infer
