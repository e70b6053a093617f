#include "sched/engine.h"

#include "sched/cells/monitor.h"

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
    // A kind of an earlier run may have had the same address.
    if (cell->key.kind == &kind && cell->key.kind_name == kind.name().data())
      bodies.push_back({cell->key.words, cell->work.answer, chain_of(cell), cell->forecast.is_hint});
  }
  return bodies;
}

Merged<void> Engine::run_erased(std::string_view phase, const KindBase& kind, Words key) {
  monitor_.phase_began(phase);
  ++run_number_;
  meter_.open_root();
  try {
    Merged<void> merged = evaluate(phase, kind, key);
    monitor_.phase_ended(phase);
    return merged;
  } catch (...) {
    monitor_.phase_ended(phase);
    throw;
  }
}

}  // namespace hopacsota::sched
