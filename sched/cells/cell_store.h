#pragma once

#include <vector>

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
  ~CellStore();

  Arena& arena() { return arena_; }

  /// The one binding of a name key in a table, which other stores may share.
  Binding& binding_for(Key name, InsertOnlyTable<Binding>& bindings);
  /// A new cell, whose key's words must be its binding's, or lie in the arena. It is the caller's to list among its
  /// binding's.
  Cell& make_cell(Key key, Binding& binding);

  const std::vector<Cell*>& cells() const { return cells_; }

 private:
  Arena arena_;
  std::vector<Cell*> cells_;
};

}  // namespace hopacsota::sched
