#include "sched/arena.h"

namespace hopacsota::sched {

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t smallest_chunk = std::size_t{4} << 10;
  constexpr std::size_t largest_chunk = std::size_t{64} << 10;
  const std::size_t size = std::max(bytes, std::clamp(capacity_, smallest_chunk, largest_chunk));
  next_ = static_cast<std::byte*>(::operator new(size));
  end_ = next_ + size;
  chunks_.emplace_back(next_, size);
  capacity_ += size;
}

void Arena::rewind(Mark mark) {
  for (; chunks_.size() > mark.chunks; chunks_.pop_back()) {
    capacity_ -= chunks_.back().size();
    ::operator delete(chunks_.back().data());
  }
  next_ = mark.next;
  end_ = chunks_.empty() ? nullptr : chunks_.back().data() + chunks_.back().size();
}

}  // namespace hopacsota::sched
