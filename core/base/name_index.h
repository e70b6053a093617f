#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <functional>
#include <memory>

#include "core/base/name.h"

namespace hopacsota::core {

/// Finds names in one list that only grows: by a scan while it is short, and then by a table.
class NameIndex {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// The position of the last item that has the name.
  template <class List, class NameOf = std::identity>
  std::uint32_t find(const List& list, Name name, NameOf name_of = {}) {
    constexpr std::size_t longest_scanned = 32;
    if (list.size() <= longest_scanned) {
      for (auto position = static_cast<std::uint32_t>(list.size()); position-- > 0;) {
        if (std::invoke(name_of, list[position]) == name) return position;
      }
      return none;
    }
    if (!positions_) positions_ = std::make_unique<tsl::robin_map<Name, std::uint32_t>>();
    for (; indexed_ < list.size(); ++indexed_) {
      if (const Name each = std::invoke(name_of, list[indexed_])) (*positions_)[each] = indexed_;
    }
    const auto found = positions_->find(name);
    return found == positions_->end() ? none : found->second;
  }

 private:
  std::unique_ptr<tsl::robin_map<Name, std::uint32_t>> positions_;
  std::uint32_t indexed_ = 0;
};

}  // namespace hopacsota::core
