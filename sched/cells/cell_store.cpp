#include "sched/cells/cell_store.h"

namespace hopacsota::sched {

CellStore::~CellStore() {
  for (Cell* cell : cells_) cell->~Cell();
}

Binding& CellStore::binding_for(Key name, InsertOnlyTable<Binding>& bindings) {
  const auto matches = [&](const Binding& binding) { return binding.key == name; };
  if (Binding* binding = bindings.find(name.hash, matches)) return *binding;
  return *bindings.insert(name.hash, matches, [&] {
    name.words = arena_.copy(name.words);
    return arena_.make<Binding>(name);
  });
}

Cell& CellStore::make_cell(Key key, Binding& binding) {
  HOPACSOTA_CHECK(key.words.empty() || key.words.data() == binding.key.words.data() || arena_.holds(key.words.data()),
                  "a key lasts as long as its cell");
  return *cells_.emplace_back(new (arena_.allocate(sizeof(Cell))) Cell(key, binding));
}

}  // namespace hopacsota::sched
