#include "core/eval/subexpressions.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace hopacsota::core::eval {
namespace {

std::uint32_t hash_of(Words key) {
  Word hash = 0;
  for (const Word word : key) hash = (std::rotl(hash, 26) ^ word) * 0x9E3779B97F4A7C15U;
  return static_cast<std::uint32_t>(hash >> 32);
}

}  // namespace

Value* Subexpressions::find(Words key) const {
  if (entries_.empty()) return nullptr;
  const std::uint32_t hash = hash_of(key);
  for (std::uint32_t index = newest_[hash & (newest_.size() - 1)]; index != none; index = entries_[index].older) {
    const Entry& entry = entries_[index];
    if (entry.hash == hash && std::ranges::equal(key, Words(keys_).subspan(entry.key_offset, entry.key_size))) {
      return entry.value;
    }
  }
  return nullptr;
}

void Subexpressions::add(Words key, Value* value) {
  if (entries_.size() == newest_.size()) {
    newest_.assign(std::max<std::size_t>(16, newest_.size() * 2), none);
    entries_.reserve(newest_.size());
    for (std::uint32_t index = 0; index < entries_.size(); ++index) link(index);
  }
  entries_.push_back(
      {hash_of(key), none, static_cast<std::uint32_t>(keys_.size()), static_cast<std::uint32_t>(key.size()), value});
  keys_.insert(keys_.end(), key.begin(), key.end());
  link(entries_.size() - 1);
}

void Subexpressions::shrink_to(std::size_t size) {
  for (; entries_.size() > size; entries_.pop_back()) {
    const Entry& entry = entries_.back();
    newest_[entry.hash & (newest_.size() - 1)] = entry.older;
    keys_.resize(entry.key_offset);
  }
}

void Subexpressions::link(std::uint32_t index) {
  Entry& entry = entries_[index];
  entry.older = std::exchange(newest_[entry.hash & (newest_.size() - 1)], index);
}

}  // namespace hopacsota::core::eval
