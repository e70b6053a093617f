#include "sched/support/arena.h"

#include <functional>

#include "sched/support/check.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace hopacsota::sched {
namespace {

/// The end of a chunk counts, since an empty array may lie there.
bool is_within(std::span<const std::byte> chunk, const void* address) {
  const std::less_equal<const void*> at_most;
  return at_most(chunk.data(), address) && at_most(address, chunk.data() + chunk.size());
}

}  // namespace

#ifdef __SANITIZE_ADDRESS__
void Arena::open_up(std::size_t bytes) const { ASAN_UNPOISON_MEMORY_REGION(next_, bytes); }
void Arena::close_rest() const { ASAN_POISON_MEMORY_REGION(next_, end_ - next_); }
#else
void Arena::open_up(std::size_t /*bytes*/) const {}
void Arena::close_rest() const {}
#endif

bool Arena::holds(const void* address) const {
  return std::any_of(chunks_.rbegin(), chunks_.rend(), [&](auto chunk) { return is_within(chunk, address); });
}

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t smallest_chunk = std::size_t{4} << 10;
  constexpr std::size_t largest_chunk = std::size_t{64} << 10;
  const std::size_t size = std::max(bytes, std::clamp(capacity_, smallest_chunk, largest_chunk));
  next_ = static_cast<std::byte*>(::operator new(size));
  end_ = next_ + size;
  chunks_.emplace_back(next_, size);
  capacity_ += size;
  close_rest();
}

void Arena::rewind(Mark mark) {
  HOPACSOTA_CHECK(
      mark.chunks == 0 || (mark.chunks <= chunks_.size() && is_within(chunks_[mark.chunks - 1], mark.next) &&
                           (mark.chunks < chunks_.size() || mark.next <= next_)),
      "a mark ends when the arena is rewound past it");
  for (; chunks_.size() > mark.chunks; chunks_.pop_back()) {
    capacity_ -= chunks_.back().size();
    ::operator delete(chunks_.back().data());
  }
  next_ = mark.next;
  end_ = chunks_.empty() ? nullptr : chunks_.back().data() + chunks_.back().size();
  close_rest();
}

}  // namespace hopacsota::sched
