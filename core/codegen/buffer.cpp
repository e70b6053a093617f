#include "core/codegen/buffer.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace hopacsota::core::codegen {
namespace {

/// With a letter before it.
constexpr std::size_t longest_number = 21;

constexpr std::array<char, 200> digit_pairs = [] {
  std::array<char, 200> pairs{};
  for (std::size_t number = 0; number < 100; ++number) {
    pairs[2 * number] = static_cast<char>('0' + number / 10);
    pairs[2 * number + 1] = static_cast<char>('0' + number % 10);
  }
  return pairs;
}();

/// Most numbers are those of variables, and short. A general conversion was a sixth of all drafting.
[[gnu::always_inline]] inline char* put_digits(char* at, std::uint64_t number) {
  const auto put_head = [&](std::uint32_t head) {
    const std::size_t skipped = head < 10 ? 1 : 0;
    std::memcpy(at, &digit_pairs[2 * std::size_t{head} + skipped], 2);
    return at + 2 - skipped;
  };
  if (number < 100) return put_head(number);
  if (number >= 10'000) return std::to_chars(at, at + longest_number - 1, number).ptr;
  const auto small = static_cast<std::uint32_t>(number);
  char* const rest = put_head(small / 100);
  std::memcpy(rest, &digit_pairs[2 * std::size_t{small % 100}], 2);
  return rest + 2;
}

}  // namespace

[[gnu::noinline]] void Buffer::put(std::uint64_t number) {
  make_room(longest_number);
  next_ = put_digits(next_, number);
}

void Buffer::put(std::int64_t number) {
  if (number < 0) put('-');
  put(number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number));
}

[[gnu::noinline]] void Buffer::put(VariableName variable) {
  make_room(longest_number);
  char* const first = next_;
  *first = 'v';
  next_ = put_digits(first + 1, variable.number);
}

[[gnu::noinline]] void Buffer::put(Indent indent) {
  constexpr std::size_t stride = 32;
  make_room(indent.columns + stride);
  char* const first = next_;
  next_ = first + indent.columns;
  std::memset(first, ' ', stride);
  if (indent.columns > stride) std::memset(first, ' ', indent.columns);
}

[[gnu::noinline]] void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t least = 128;
  const std::size_t used = size();
  const std::size_t capacity = std::max({least, used + bytes, 2 * used});
  auto memory = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(modernize-avoid-c-arrays)
  std::copy_n(memory_.get(), used, memory.get());
  memory_ = std::move(memory);
  next_ = memory_.get() + used;
  end_ = memory_.get() + capacity;
}

}  // namespace hopacsota::core::codegen
