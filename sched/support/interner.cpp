#include "sched/support/interner.h"

#include <array>
#include <cstring>
#include <stdexcept>

#include "sched/support/arena.h"
#include "sched/support/hash.h"
#include "sched/support/table.h"

namespace hopacsota::sched {

namespace {

/// Most items are a few words long, for which calling `memcmp` costs more than comparing.
bool holds_bytes(const Interned& item, std::string_view bytes) {
  if (item.bytes != bytes.size()) return false;
  const char* held = item.text().data();
  std::size_t offset = 0;
  for (; offset + sizeof(Word) <= bytes.size(); offset += sizeof(Word)) {
    if (std::memcmp(held + offset, bytes.data() + offset, sizeof(Word)) != 0) return false;
  }
  for (; offset < bytes.size(); ++offset) {
    if (held[offset] != bytes[offset]) return false;
  }
  return true;
}

}  // namespace

struct Interner::Table {
  static constexpr unsigned shard_bits = 3;

  struct Shard {
    InsertOnlyTable<const Interned> items;
    /// Used under the lock of `items`.
    Arena arena;

    [[gnu::noinline]] const Interned* insert(std::uint32_t hash, std::string_view bytes) {
      if (bytes.size() > UINT32_MAX) throw std::length_error("a string of 4 GiB or more cannot be interned");
      const auto matches = [&](const Interned& item) { return item.text() == bytes; };
      return items.insert(hash, matches, [&] {
        auto* item = new (arena.allocate(sizeof(Interned) + bytes.size()))
            Interned{hash, static_cast<std::uint32_t>(bytes.size())};
        bytes.copy(reinterpret_cast<char*>(item + 1), bytes.size());
        return item;
      });
    }
  };

  std::uint64_t salt = 0;
  std::array<Shard, std::size_t{1} << shard_bits> shards;
};

Interner::Interner(std::uint64_t salt) : table_(std::make_unique<Table>()) { table_->salt = salt; }

Interner::~Interner() = default;

const Interned* Interner::intern(std::string_view bytes) {
  const std::uint64_t wide_hash = hash_bytes(table_->salt, bytes);
  const auto hash = static_cast<std::uint32_t>(wide_hash);
  Table::Shard& shard = table_->shards[wide_hash >> (64 - Table::shard_bits)];
  const auto matches = [&](const Interned& item) { return holds_bytes(item, bytes); };
  if (const Interned* item = shard.items.find(hash, matches)) [[likely]] {
    return item;
  }
  return shard.insert(hash, bytes);
}

}  // namespace hopacsota::sched
