#pragma once

#include <cstdint>
#include <vector>

#include "core/base/name.h"

namespace hopacsota::core {

/// A stack of bindings, in which the innermost one of a name is found in constant time.
template <class Value>
class ScopedNames {
 public:
  /// Valid until the next change.
  const Value* find(Name name) const {
    if (bindings_.empty()) return nullptr;
    for (std::uint32_t link = heads_[name.hash() & mask_]; link != 0; link = bindings_[link - 1].next) {
      if (bindings_[link - 1].name == name) return &bindings_[link - 1].value;
    }
    return nullptr;
  }

  void bind(Name name, Value value) {
    if (size_ == heads_.size() / 2) grow();
    bindings_.push_back({name, 0, 0, value});
    link(size_++);
  }

  std::size_t size() const { return size_; }
  Name name_at(std::size_t position) const { return bindings_[position].name; }
  /// Ends all bindings but the first `count`.
  void keep(std::size_t count) {
    for (; size_ > count; --size_, bindings_.pop_back())
      heads_[bindings_.back().name.hash() & mask_] = bindings_.back().head_before;
  }

 private:
  /// A hash table with chains, newest first. A link is a position from 1.
  struct Binding {
    Name name;
    std::uint32_t next;
    std::uint32_t head_before;
    Value value;
  };

  void link(std::uint32_t position) {
    Binding& binding = bindings_[position];
    std::uint32_t& head = heads_[binding.name.hash() & mask_];
    binding.head_before = head;
    // A name that is bound again and again must not lengthen its chain.
    binding.next = head != 0 && bindings_[head - 1].name == binding.name ? bindings_[head - 1].next : head;
    head = position + 1;
  }

  [[gnu::noinline]] void grow() {
    heads_.assign(heads_.empty() ? 64 : heads_.size() * 4, 0);
    mask_ = heads_.size() - 1;
    bindings_.reserve(heads_.size() / 2);
    for (std::uint32_t position = 0; position < size_; ++position) link(position);
  }

  std::vector<Binding> bindings_;
  std::vector<std::uint32_t> heads_;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace hopacsota::core
