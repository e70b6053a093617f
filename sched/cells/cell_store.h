#pragma once

#include "sched/cells/cell.h"
#include "sched/support/arena.h"
#include "sched/support/table.h"

namespace hopacsota::sched {

/// Owns what one thread at a time makes: cells, name keys, and whatever else lasts as long as the engine.
class CellStore {
 public:
  CellStore() = default;
  CellStore(const CellStore&) = delete;
  CellStore& operator=(const CellStore&) = delete;
  ~CellStore() {
    for (Cell* cell : cells_) cell->~Cell();
  }

  Arena& arena() { return arena_; }

  /// The one binding of a name key in a table, which other stores may share.
  Binding& binding_for(Key name, InsertOnlyTable<Binding>& bindings) {
    const auto matches = [&](const Binding& binding) { return binding.key == name; };
    if (Binding* binding = bindings.find(name.hash, matches)) return *binding;
    return *bindings.insert(name.hash, matches, [&] {
      name.words = arena_.copy(name.words);
      return arena_.make<Binding>(name);
    });
  }

  /// A new cell, whose key's words must be its binding's, or lie in the arena. The caller lists it in the binding.
  Cell& make_cell(Key key, Binding& binding) {
    HOPACSOTA_CHECK(key.words.empty() || key.words.data() == binding.key.words.data() || arena_.holds(key.words.data()),
                    "a key lasts as long as its cell");
    return *cells_.emplace_back(new (arena_.allocate(sizeof(Cell))) Cell(key, binding));
  }

  const std::vector<Cell*>& cells() const { return cells_; }

 private:
  Arena arena_;
  std::vector<Cell*> cells_;
};

}  // namespace hopacsota::sched
