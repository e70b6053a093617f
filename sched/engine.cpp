#include "sched/engine.h"

#include "sched/cells/monitor.h"
#include "sched/execute.h"

namespace hopacsota::sched {

std::vector<EndedBody> Engine::ended(const KindBase& kind) const {
  std::vector<Cell*> all = cells();
  std::vector<std::uint64_t> chains(all.size());
  const auto chain_of = [&](const Cell* cell) -> std::uint64_t& { return chains[static_cast<std::size_t>(cell->id)]; };
  std::erase_if(all, [](Cell* cell) { return cell->binding.bound != cell || !cell->binding.is_answered; });
  // Most cells come after their openers, so from the back few chains are lengthened twice.
  for (auto last = all.rbegin(); last != all.rend(); ++last) {
    std::uint64_t chain = 0;
    for (const Cell* cell = *last; cell != nullptr; cell = cell->opener) {
      chain += cell->work.cost.steps + 1;
      if (chain <= chain_of(cell)) break;
      chain_of(cell) = chain;
    }
  }
  std::vector<EndedBody> bodies;
  for (const Cell* cell : all) {
    if (cell->key.kind_number == kind.number())
      bodies.push_back({cell->key.words, cell->work.answer, chain_of(cell), cell->forecast.is_hint});
  }
  return bodies;
}

Outcome Engine::build(const Workload& workload) {
  try {
    if (Outcome outcome = workload(*this); !restart_) return outcome;
  } catch (...) {
    if (!restart_) throw;
  }
  std::rethrow_exception(restart_);
}

Merged<void> Engine::run_erased(std::string_view phase, const KindBase& kind, Words key) {
  if (is_running_) throw InternalError("a body began a run; `evaluate` and `Engine::run` are for the workload alone");
  if (restart_) std::rethrow_exception(restart_);
  monitor_.phase_began(phase);
  ++run_number_;
  meter_.open_root();
  is_running_ = true;
  Merged<void> merged;
  std::exception_ptr exception;
  try {
    merged = evaluate(phase, kind, key);
  } catch (const Restart&) {
    exception = restart_ = std::current_exception();
  } catch (...) {
    exception = std::current_exception();
  }
  is_running_ = false;
  monitor_.phase_ended(phase);
  if (exception) std::rethrow_exception(exception);
  return merged;
}

}  // namespace hopacsota::sched
