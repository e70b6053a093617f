// Each eight bytes of memory remember their last few accesses. The table is lossy, which costs a site now and then: so
// several runs take a census, and some schedules switch at every access.

#include "threads/census.h"

#include <algorithm>

#include "threads/kernel.h"
#include "threads/sites.h"

namespace hopacsota::threads {
namespace {

struct Access {
  const Thread* thread;
  SiteRecord* record;
  std::uint64_t step;
  std::uint64_t locks;
  std::uint8_t bytes;
  bool writes;
};

struct Granule {
  std::uintptr_t address;
  std::uint32_t next;
  std::array<Access, 6> accesses;
};

constexpr std::size_t granule_count = std::size_t{1} << 18U;
Granule* granules = nullptr;

/// Whether creating and joining threads puts the access before all that the thread does from now on.
bool precedes(const Access& access, const Thread& thread) {
  const Thread& other = *access.thread;
  if (other.joiner == &thread || other.joined_at <= thread.created_at) return true;
  for (const Thread* child = &thread; child != nullptr; child = child->parent) {
    if (child->parent == &other) return access.step <= child->created_at;
  }
  return false;
}

void compare(const Access& earlier, const Access& now) {
  const bool conflicts =
      earlier.thread != now.thread && (earlier.bytes & now.bytes) != 0 && (earlier.writes || now.writes);
  if (!conflicts || precedes(earlier, *now.thread)) return;
  for (SiteRecord* record : {earlier.record, now.record}) {
    record->is_shared = true;
    record->is_racy |= (earlier.locks & now.locks) == 0;
  }
}

void remember(std::uintptr_t address, const Access& access) {
  if (granules == nullptr) granules = allocate_array<Granule>(granule_count);
  Granule& granule = granules[(address / 8 + scramble(address >> 12U)) % granule_count];
  if (granule.address != address) granule = {address, 0, {}};
  Access* slot = nullptr;
  for (Access& earlier : granule.accesses) {
    if (earlier.thread == nullptr) break;
    compare(earlier, access);
    if (earlier.thread == access.thread && earlier.record == access.record && earlier.bytes == access.bytes)
      slot = &earlier;
  }
  *(slot != nullptr ? slot : &granule.accesses[granule.next++ % granule.accesses.size()]) = access;
}

}  // namespace

void count_in_census(const Thread& thread, std::size_t bytes, std::uint64_t step) {
  SiteRecord*& record = thread.site->record;
  if (record != nullptr) {
    record->is_repeated |= record->first_thread == thread.index;
    ++record->visits;
  } else {
    record = block().sites.add({thread.site->site, thread.operation, false, false, false, thread.index, step, 1});
  }
  if (record == nullptr || thread.object == nullptr) return;
  const bool writes = thread.operation != Operation::read && thread.operation != Operation::atomic_read;
  const std::uint64_t locks = is_plain(thread.operation) ? thread.locks : 0;
  constexpr std::size_t most_bytes = 64;
  const std::uintptr_t begin = word_of(thread.object);
  const std::uintptr_t end = begin + std::min(bytes, most_bytes);
  for (std::uintptr_t address = begin & ~std::uintptr_t{7}; address < end; address += 8) {
    const unsigned from = std::max(address, begin) - address;
    const unsigned to = std::min(address + 8, end) - address;
    remember(address, {&thread, record, step, locks, static_cast<std::uint8_t>((1U << to) - (1U << from)), writes});
  }
}

}  // namespace hopacsota::threads
