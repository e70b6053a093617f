#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <vector>

#include "core/base/word_hash.h"
#include "core/eval/values/value.h"

namespace hopacsota::core::eval {

/// A map from values, by identity, that iterates in the order of insertion.
class IdentityMap {
 public:
  std::size_t size() const { return positions_.size(); }

  Value* find(Value* key) const {
    const auto found = positions_.find(key);
    return found == positions_.end() ? nullptr : entries_[found->second].value;
  }

  void set(Value* key, Value* value) {
    const auto [found, added] = positions_.try_emplace(key, entries_.size());
    if (added) entries_.emplace_back();
    entries_[found->second] = {key, value};
  }

  bool remove(Value* key) {
    const auto found = positions_.find(key);
    if (found == positions_.end()) return false;
    entries_[found->second] = {};
    positions_.erase(found);
    return true;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Entry& entry : entries_) {
      if (entry.key != nullptr) visit(entry.key, entry.value);
    }
  }

 private:
  struct Entry {
    Value* key = nullptr;
    Value* value = nullptr;
  };

  std::vector<Entry> entries_;
  tsl::robin_map<Value*, std::size_t, WordHash> positions_;
};

}  // namespace hopacsota::core::eval
