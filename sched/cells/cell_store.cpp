#include "sched/cells/cell_store.h"

namespace hopacsota::sched {

CellStore::~CellStore() {
  for (Cell* cell : cells_) cell->~Cell();
}

Binding& CellStore::binding_for(Key name, Arena& arena) {
  const auto matches = [&](const Binding& binding) { return binding.key == name; };
  if (Binding* binding = bindings_.find(name.hash, matches)) return *binding;
  name.words = arena.copy(name.words);
  Binding& binding = *arena.make<Binding>(name);
  bindings_.add(binding);
  return binding;
}

Cell& CellStore::make_cell(Key key, Binding& binding, Arena& arena) {
  HOPACSOTA_CHECK(key.words.empty() || arena.holds(key.words.data()), "a key lasts as long as its cell");
  Cell* cell = new (arena.allocate(sizeof(Cell))) Cell(key, binding, static_cast<BodyId>(cells_.size()));
  cells_.push_back(cell);
  cell->next_namesake = std::exchange(binding.cells, cell);
  return *cell;
}

}  // namespace hopacsota::sched
