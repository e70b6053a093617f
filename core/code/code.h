#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/code/piece.h"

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
  explicit Code(std::size_t bytes = 0) : bytes_(bytes) {}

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
  Span operator[](SpanId id) const;

  /// Pieces must come in the order of their origins.
  void place(const Piece& piece);
  template <class T>
  T* edit(std::uint32_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + offset);
  }

  /// Every name in the code, so that a copy can move them to another interner.
  NamePlaces name_places();

  std::vector<Nominal> nominals;
  /// Somewhere it has an `Assign`.
  bool assigns = false;
  /// A `Function` node.
  TermId main = TermId::none;
  /// Those of `BuildOptions::other_entries`.
  std::vector<TermId> other_mains;

 private:
  template <class T>
  const T* at(std::uint32_t offset) const {
    return reinterpret_cast<const T*>(bytes_.data() + offset);
  }

  Bytes bytes_;
  std::vector<std::shared_ptr<const Annex>> annexes_;
};

}  // namespace hopacsota::core::lowered
