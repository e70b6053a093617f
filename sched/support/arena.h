#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace hopacsota::sched {

/// A bump allocator for one thread at a time. It runs no destructors, and aligns to 8 bytes.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { rewind({}); }

  void* allocate(std::size_t bytes) {
    bytes = (bytes + 7) & ~std::size_t{7};
    if (static_cast<std::size_t>(end_ - next_) < bytes) [[unlikely]] {
      grow(bytes);
    }
#ifdef __SANITIZE_ADDRESS__
    open_up(bytes);
#endif
    return std::exchange(next_, next_ + bytes);
  }

  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
  }

  /// Room for `count` elements, which the caller must set.
  template <class T>
  std::span<T> array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return {static_cast<T*>(allocate(count * sizeof(T))), count};  // NOLINT(bugprone-sizeof-expression)
  }

  template <class Range>
  auto copy(const Range& range) {
    auto result = array<std::remove_cvref_t<decltype(*std::begin(range))>>(std::size(range));
    std::uninitialized_copy(std::begin(range), std::end(range), result.begin());
    return result;
  }

  std::string_view copy_text(std::string_view text) { return {copy(text).data(), text.size()}; }

  /// The bytes taken from the system so far.
  std::size_t capacity() const { return capacity_; }

  /// Whether the address lies in memory that it has taken from the system.
  bool holds(const void* address) const;

  struct Mark {
    std::size_t chunks = 0;
    std::byte* next = nullptr;
  };
  Mark mark() const { return {chunks_.size(), next_}; }
  /// Frees everything allocated since the mark was taken.
  void rewind(Mark mark);

 private:
  void grow(std::size_t bytes);
  /// Under ASan, what is not allocated, or is no longer, cannot be touched.
  void open_up(std::size_t bytes) const;
  void close_rest() const;

  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::size_t capacity_ = 0;
  std::vector<std::span<std::byte>> chunks_;
};

}  // namespace hopacsota::sched
