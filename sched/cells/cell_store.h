#pragma once

#include <vector>

#include "sched/cells/cell.h"
#include "sched/support/arena.h"
#include "sched/support/table.h"

namespace hopacsota::sched {

/// Owns the cells and name keys of one build. Calls never overlap, and the arenas must outlive the store.
class CellStore {
 public:
  CellStore() = default;
  CellStore(const CellStore&) = delete;
  CellStore& operator=(const CellStore&) = delete;
  ~CellStore();

  /// The one binding of a name key.
  Binding& binding_for(Key name, Arena& arena);
  /// A new cell, whose key's words must last as long as the store.
  Cell& make_cell(Key key, Binding& binding, Arena& arena);

  /// By id.
  const std::vector<Cell*>& cells() const { return cells_; }

 private:
  InsertOnlyTable<Binding> bindings_;
  std::vector<Cell*> cells_;
};

}  // namespace hopacsota::sched
