#include "sched/body.h"

#include <fmt/core.h>

#include "sched/cells/cell.h"
#include "sched/execute.h"

namespace hopacsota::sched {

Word Body::carried() const { return cell_.work.carried; }

bool Body::run_prologue() {
  Announcement announcement = cell_.kind().announce(*this, cell_.key.words);
  Cell::Work& work = cell_.work;
  work.failure = std::move(announcement.failure);
  work.answer = announcement.answer;
  work.carried = announcement.carried;
  return work.failure == nullptr;
}

void Body::run_rest() {
  cell_.kind().run_erased(*this, cell_.key.words, OwnerBase(cell_));
  if (cell_.work.result == nullptr && cell_.work.failure == nullptr) {
    throw InternalError(fmt::format("a `{}` body returned without filling or failing its cell", cell_.kind().name()));
  }
}

const void* Body::result_of(const Cell* cell) {
  if (cell == nullptr) throw InternalError("the result of a cell was read while it was pending");
  if (cell->kind().announces(cell->key.words)) {
    throw InternalError(fmt::format("`await_result` was used on a `{}` body, which announces", cell->kind().name()));
  }
  return cell->work.result.get();
}

const void* Body::result_erased(const Binding* binding) {
  const Cell* cell = binding->bound.load(std::memory_order_acquire);
  if (cell == nullptr || cell->work.result == nullptr) {
    throw InternalError(fmt::format("no earlier run has bound this `{}` label", binding->key.kind->name()));
  }
  return cell->work.result.get();
}

}  // namespace hopacsota::sched
