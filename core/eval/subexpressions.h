#pragma once

#include <cstdint>
#include <vector>

#include "core/eval/values/value.h"

namespace hopacsota::core::eval {

/// The results of the pure operations in scope. Entries are chained newest first, so leaving a scope pops them.
class Subexpressions {
 public:
  Value* find(Words key) const;
  void add(Words key, Value* value);

  std::size_t size() const { return entries_.size(); }
  void shrink_to(std::size_t size);

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Entry {
    std::uint32_t hash;
    std::uint32_t older;
    std::uint32_t key_offset;
    std::uint32_t key_size;
    Value* value;
  };

  void link(std::uint32_t index);

  std::vector<Entry> entries_;
  std::vector<Word> keys_;
  std::vector<std::uint32_t> newest_;
};

}  // namespace hopacsota::core::eval
