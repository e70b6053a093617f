#include "sched/engine.h"

#include "sched/cells/monitor.h"

namespace hopacsota::sched {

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
