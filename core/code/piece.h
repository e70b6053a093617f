#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/span.h"
#include "core/code/node_names.h"

namespace hopacsota::core::lowered {

/// Memory that starts with no particular contents.
class Bytes {
 public:
  explicit Bytes(std::size_t size = 0) : first_(std::make_unique_for_overwrite<std::byte[]>(size)), size_(size) {}
  Bytes(const Bytes& other) : Bytes(other.size_) { std::memcpy(data(), other.data(), size_); }
  Bytes(Bytes&&) = default;
  Bytes& operator=(Bytes&&) = default;

  std::byte* data() const { return first_.get(); }
  std::size_t size() const { return size_; }

 private:
  std::unique_ptr<std::byte[]> first_;
  std::size_t size_;
};

/// What evaluation seldom needs of a piece, and copies of the code share.
struct Annex {
  /// A run of objects that hold names.
  struct Named {
    std::uint32_t offset;
    std::uint32_t count;
    void (*add)(std::byte* first, std::size_t count, NamePlaces& places);
  };

  /// The id of the first node, and of the first span.
  std::uint32_t origin = 0;
  std::vector<Span> spans = {};
  std::vector<Named> named = {};
};

/// A stretch of `Code` that is written on its own. It knows where it will lie, so its ids are final.
class Piece {
 public:
  /// It grows past the expected size if it has to.
  Piece(std::uint32_t origin, std::size_t expected_bytes)
      : origin_(origin), bytes_(expected_bytes), annex_(std::make_shared<Annex>(Annex{origin})) {
    constexpr std::size_t bytes_per_span = 32;
    annex_->spans.reserve(expected_bytes / bytes_per_span);
    annex_->named.reserve(expected_bytes / bytes_per_span / 8);
  }

  /// Only its own nodes can be read.
  template <class Id>
  bool holds(Id id) const {
    return static_cast<std::uint32_t>(id) - origin_ < size_;
  }
  template <class Node = Term>
  const Node& get(TermId id) const {
    return *edit<Node>(static_cast<std::uint32_t>(id));
  }
  template <class Node = Type>
  const Node& get(TypeId id) const {
    return *edit<Node>(static_cast<std::uint32_t>(id));
  }
  const Lambda& operator[](LambdaId id) const { return *edit<Lambda>(static_cast<std::uint32_t>(id)); }

  /// Appends room for `count` objects and returns its offset. It may move the bytes, so references into them end.
  template <class T>
  std::uint32_t reserve(std::size_t count = 1) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignment);
    const auto offset = static_cast<std::uint32_t>(origin_ + size_);
    size_ += aligned(count * sizeof(T));
    if (size_ > bytes_.size()) grow();
    if constexpr (HasNames<T>) annex_->named.push_back({offset, static_cast<std::uint32_t>(count), &add_names<T>});
    return offset;
  }
  template <class T>
  T* edit(std::uint32_t offset) const {
    return reinterpret_cast<T*>(bytes_.data() + (offset - origin_));
  }
  std::uint32_t offset_of(const void* part) const {
    return origin_ + static_cast<std::uint32_t>(static_cast<const std::byte*>(part) - bytes_.data());
  }

  SpanId add(Span span) {
    annex_->spans.push_back(span);
    return static_cast<SpanId>(origin_ + span_count_++);
  }

  std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }
  std::shared_ptr<const Annex> annex() const { return annex_; }
  /// How many ids from its origin it takes.
  std::size_t extent() const { return std::max(size_, aligned(span_count_)); }

  static constexpr std::size_t alignment = 8;
  static constexpr std::size_t aligned(std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; }

  /// It has an `Assign`.
  bool assigns = false;

 private:
  template <class T>
  static void add_names(std::byte* first, std::size_t count, NamePlaces& places) {
    for (T& node : std::span(reinterpret_cast<T*>(first), count)) places.add(node);
  }

  [[gnu::noinline]] void grow() {
    Bytes grown(2 * size_);
    std::memcpy(grown.data(), bytes_.data(), bytes_.size());
    bytes_ = std::move(grown);
  }

  std::uint32_t origin_;
  std::uint32_t span_count_ = 0;
  std::size_t size_ = 0;
  Bytes bytes_;
  std::shared_ptr<Annex> annex_;
};

}  // namespace hopacsota::core::lowered
