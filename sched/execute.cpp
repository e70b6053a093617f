#include "sched/execute.h"

#include "sched/dispatcher.h"
#include "sched/recursion.h"

namespace hopacsota::sched {

Execution execute(const Workload& workload, const Policy& policy, EventConsumer* events, Injection* injection) {
  Monitor monitor(events);
  const auto build_on = [&](Engine& engine) {
    Outcome outcome = workload(engine);
    return Execution{std::move(outcome), monitor.take_statistics()};
  };
  if (policy.mode != Policy::Mode::recursion) {
    const auto dispatcher = std::make_unique<Dispatcher>(monitor, policy, injection);
    try {
      Execution execution = build_on(*dispatcher);
      dispatcher->scheduler().end();
      return execution;
    } catch (const Restart& restart) {
      dispatcher->scheduler().end();
      monitor.restarted(restart.cause);
    }
  }
  return build_on(*make_recursive_engine(monitor, policy.salt));
}

}  // namespace hopacsota::sched
