#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/span.h"
#include "core/code/node_names.h"
#include "core/code/nodes.h"

namespace hopacsota::core::lowered {

struct Instance {
  PrototypeId prototype;
  /// A closed term.
  TermId body;
};

struct Nominal {
  Name name;
  /// A closed type.
  TypeId body;
  std::vector<Instance> instances;
  bool is_union = false;
  /// Its one parameter is an index that grows without end, or it is held by such a union.
  bool erases_index = false;
  /// Opening it runs a term, which may fail or have effects.
  bool has_terms = false;
};

/// Everything that `main` can reach. Nodes and lists lie in one array, and an id is an offset in it.
class Code {
 public:
  template <class Node = Term>
  const Node& get(TermId id) const {
    return *at<Node>(static_cast<std::uint32_t>(id));
  }
  template <class Node = Type>
  const Node& get(TypeId id) const {
    return *at<Node>(static_cast<std::uint32_t>(id));
  }
  template <class T>
  std::span<const T> operator[](List<T> list) const {
    return {at<T>(list.offset), list.size};
  }
  const Lambda& operator[](LambdaId id) const { return *at<Lambda>(static_cast<std::uint32_t>(id)); }
  const Nominal& operator[](NominalId id) const { return nominals[static_cast<std::size_t>(id)]; }
  Span operator[](SpanId id) const { return spans[static_cast<std::size_t>(id)]; }

  /// Appends room for `count` objects and returns its offset. It moves the array, so references into it end.
  template <class T>
  std::uint32_t reserve(std::size_t count = 1) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignment);
    const std::size_t offset =
        std::exchange(size_, size_ + (count * sizeof(T) + alignment - 1) / alignment * alignment);
    if (size_ > bytes_.size()) bytes_.resize(size_ + size_ / 2);
    if constexpr (HasNames<T>) named_.push_back({offset, count, &add_names<T>});
    return static_cast<std::uint32_t>(offset);
  }
  template <class T>
  T* edit(std::uint32_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + offset);
  }

  std::uint32_t offset_of(const void* part) const {
    return static_cast<std::uint32_t>(static_cast<const std::byte*>(part) - bytes_.data());
  }

  /// Every name in the code, so that a copy can move them to another interner.
  NamePlaces name_places() {
    NamePlaces places;
    for (const Named& run : named_) run.add(bytes_.data() + run.offset, run.count, places);
    for (Nominal& nominal : nominals) places.add(nominal);
    return places;
  }

  std::vector<Nominal> nominals;
  /// Somewhere it has an `Assign`.
  bool assigns = false;
  std::vector<Span> spans;
  /// A `Function` node.
  TermId main = TermId::none;
  /// Those of `BuildOptions::other_entries`.
  std::vector<TermId> other_mains;

 private:
  static constexpr std::size_t alignment = 8;

  template <class T>
  const T* at(std::uint32_t offset) const {
    return reinterpret_cast<const T*>(bytes_.data() + offset);
  }

  /// A run of objects that hold names.
  struct Named {
    std::size_t offset;
    std::size_t count;
    void (*add)(std::byte* first, std::size_t count, NamePlaces& places);
  };

  template <class T>
  static void add_names(std::byte* first, std::size_t count, NamePlaces& places) {
    for (T& node : std::span(reinterpret_cast<T*>(first), count)) places.add(node);
  }

  std::vector<Named> named_;
  std::vector<std::byte> bytes_;
  std::size_t size_ = 0;
};

}  // namespace hopacsota::core::lowered
