#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/span.h"
#include "core/diagnostics/diagnostic.h"
#include "core/syntax/nodes.h"

namespace hopacsota::core::syntax {

/// The nodes of one sort. `Kind` is the type of their `tag`s.
template <class Id, class Kind, std::size_t PayloadBytes>
class NodeTable {
 public:
  template <class Node>
  Id add(Range at, const Node& node) {
    static_assert(std::is_trivially_copyable_v<Node> && sizeof(Node) <= PayloadBytes);
    if (size_ == capacity_) reserve(2 * size_ + 16);
    Entry& entry = entries_[size_];
    entry.kind = Node::tag;
    entry.begin = at.begin;
    entry.end = at.end;
    new (entry.payload.data()) Node(node);
    return static_cast<Id>(size_++);
  }

  template <class Node>
  const Node& get(Id id) const {
    assert(kind(id) == Node::tag);
    return *std::launder(reinterpret_cast<const Node*>(entry(id).payload.data()));
  }

  Kind kind(Id id) const { return entry(id).kind; }
  Range range(Id id) const { return {entry(id).begin, entry(id).end}; }
  std::size_t size() const { return size_; }

  [[gnu::noinline]] void reserve(std::size_t count) {
    auto grown = std::make_unique_for_overwrite<Entry[]>(count);
    std::copy_n(entries_.get(), size_, grown.get());
    entries_ = std::move(grown);
    capacity_ = count;
  }

 private:
  struct Entry {
    alignas(8) std::array<std::byte, PayloadBytes> payload;
    std::uint32_t begin;
    std::uint32_t end;
    Kind kind;
  };
  const Entry& entry(Id id) const { return entries_[static_cast<std::size_t>(id)]; }

  /// Not a vector, which would clear each entry first.
  std::unique_ptr<Entry[]> entries_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A parsed file, or part of one. Its tables may hold nodes that no statement reaches.
class Ast {
 public:
  FileId file = FileId::none;
  /// A `.spi` file, whose types are inferred; a `.spir` file is bottom-up.
  bool top_down = true;
  /// In source order, without the blocks that did not parse.
  std::vector<Statement> statements;
  /// In source order: the errors of each block that did not parse, and warnings about comments. A file that is not
  /// UTF-8, or has a tab before a token, has that one error and no statements.
  std::vector<Diagnostic> diagnostics;

  NodeTable<TermId, TermKind, 24> terms;
  NodeTable<PatternId, PatternKind, 16> patterns;
  NodeTable<TypeId, TypeKind, 16> types;
  std::vector<TypeParameter> type_parameters;
  std::vector<KindArrow> kind_arrows;

  NodeCounts counts() const {
    return {static_cast<std::uint32_t>(terms.size()), static_cast<std::uint32_t>(patterns.size()),
            static_cast<std::uint32_t>(types.size())};
  }

  TermKind kind(TermId id) const { return terms.kind(id); }
  PatternKind kind(PatternId id) const { return patterns.kind(id); }
  TypeKind kind(TypeId id) const { return types.kind(id); }

  template <class Node>
  const Node& get(TermId id) const {
    return terms.get<Node>(id);
  }
  template <class Node>
  const Node& get(PatternId id) const {
    return patterns.get<Node>(id);
  }
  template <class Node>
  const Node& get(TypeId id) const {
    return types.get<Node>(id);
  }

  Range range(TermId id) const { return terms.range(id); }
  Range range(PatternId id) const { return patterns.range(id); }
  Range range(TypeId id) const { return types.range(id); }

  Span span(Range at) const { return {file, at.begin, at.end}; }
  template <class Id>
  Span span(Id id) const {
    return span(range(id));
  }

  const TypeParameter& operator[](TypeParameterId id) const { return type_parameters[static_cast<std::size_t>(id)]; }
  const KindArrow& operator[](KindId id) const { return kind_arrows[static_cast<std::size_t>(id)]; }
  template <class T>
  std::span<const T> operator[](List<T> list) const {
    return {reinterpret_cast<const T*>(lists_.data() + list.offset), list.size};
  }

  /// Copies the elements, which must not lie in this tree. Spans of earlier lists end.
  template <class T>
  List<T> add_list(std::span<const T> elements) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= sizeof(std::uint64_t));
    if (elements.empty()) return {};
    const std::size_t offset = list_words_;
    list_words_ += (elements.size_bytes() + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);
    if (list_words_ > lists_.size()) lists_.resize(list_words_ + list_words_ / 2 + 32);
    std::memcpy(lists_.data() + offset, elements.data(), elements.size_bytes());
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(elements.size())};
  }

 private:
  std::vector<std::uint64_t> lists_;
  std::size_t list_words_ = 0;
};

}  // namespace hopacsota::core::syntax
