#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

namespace hopacsota::core::codegen {

/// `v12`.
struct VariableName {
  std::uint64_t number;
};

struct Indent {
  std::size_t columns = 0;

  Indent deeper() const { return {columns + 4}; }
};

/// Text that is only added to, piece by piece. Unlike a string's, its appends are inlined and need no temporaries.
class Buffer {
 public:
  /// Each piece is text, a character, a number, a `VariableName` or an `Indent`.
  template <class... Pieces>
  void add(const Pieces&... pieces) {
    (put(pieces), ...);
  }

  std::size_t size() const { return next_ - memory_.get(); }
  std::string_view text() const { return {memory_.get(), size()}; }
  void shrink_to(std::size_t size) { next_ = memory_.get() + size; }

  void make_room(std::size_t bytes) {
    if (static_cast<std::size_t>(end_ - next_) < bytes) [[unlikely]]
      grow(bytes);
  }

 private:
  [[gnu::always_inline]] void put(std::string_view text) {
    if (text.empty()) return;
    make_room(text.size());
    std::memcpy(next_, text.data(), text.size());
    next_ += text.size();
  }
  template <std::size_t Size>
  [[gnu::always_inline]] void put(const char (&text)[Size]) {  // NOLINT(modernize-avoid-c-arrays): a literal
    put(std::string_view(text, Size - 1));
  }
  void put(char letter) {
    make_room(1);
    *next_++ = letter;
  }
  void put(std::uint64_t number);
  void put(std::int64_t number);
  void put(VariableName variable);
  void put(Indent indent);
  void grow(std::size_t bytes);

  std::unique_ptr<char[]> memory_;  // NOLINT(modernize-avoid-c-arrays): a vector would clear it
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace hopacsota::core::codegen
