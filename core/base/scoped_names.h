#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/name.h"

namespace hopacsota::core {

/// A stack of bindings, in which the innermost one of a name is found in constant time.
template <class Value>
class ScopedNames {
 public:
  /// Valid until the next change.
  const Value* find(Name name) const {
    const auto found = innermost_.find(name);
    return found == innermost_.end() || found->second == none ? nullptr : &bindings_[found->second].value;
  }

  void bind(Name name, Value value) {
    std::uint32_t& innermost = innermost_.try_emplace(name, none).first.value();
    bindings_.push_back({name, std::exchange(innermost, static_cast<std::uint32_t>(bindings_.size())), value});
  }

  std::size_t size() const { return bindings_.size(); }
  Name name_at(std::size_t position) const { return bindings_[position].name; }
  /// Ends all bindings but the first `count`.
  void keep(std::size_t count) {
    for (; bindings_.size() > count; bindings_.pop_back()) {
      innermost_.find(bindings_.back().name).value() = bindings_.back().shadowed;
    }
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  struct Binding {
    Name name;
    std::uint32_t shadowed;
    Value value;
  };

  std::vector<Binding> bindings_;
  tsl::robin_map<Name, std::uint32_t> innermost_;
};

}  // namespace hopacsota::core
