#include "sched/body.h"

#include <fmt/core.h>

#include <algorithm>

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

const void* Body::result_erased(const Binding* binding) const {
  if (binding == nullptr) throw InternalError("`Body::result` was given a label that no reference returned");
  if (binding->closed_in.load(std::memory_order_relaxed) >= run_) {
    throw InternalError(fmt::format(
        "`Body::result` was given a `{}` label that no earlier run has ended; within a run, use `await_result`",
        binding->key.kind->name()));
  }
  return binding->bound.load(std::memory_order_relaxed)->work.result.get();
}

std::vector<PathStep> Body::path_from(const Binding& open) const {
  std::vector<PathStep> path;
  for (const Cell* cell = &cell_;; cell = cell->opener) {
    path.push_back({&cell->kind(), cell->key.words, cell->opened_at});
    if (&cell->binding == &open) break;
  }
  std::ranges::reverse(path);
  return path;
}

void Body::refuse_cycle(const Binding& binding) {
  throw InternalError(
      fmt::format("a cycle through `{}`, which recovers, needs `await_or_cycle`", binding.key.kind->name()));
}

}  // namespace hopacsota::sched
