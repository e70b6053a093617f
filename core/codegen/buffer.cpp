#include "core/codegen/buffer.h"

#include <algorithm>

namespace hopacsota::core::codegen {
namespace {

constexpr std::size_t longest_number = 21;

}  // namespace

[[gnu::noinline]] void Buffer::put(std::uint64_t number) {
  make_room(longest_number);
  std::size_t digits = 1;
  for (std::uint64_t rest = number; rest >= 10; rest /= 10) ++digits;
  char* const first = next_;
  next_ = first + digits;
  for (; digits-- > 0; number /= 10) first[digits] = static_cast<char>('0' + number % 10);
}

void Buffer::put(std::int64_t number) {
  if (number < 0) put('-');
  put(number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number));
}

[[gnu::noinline]] void Buffer::put(VariableName variable) { add('v', variable.number); }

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
