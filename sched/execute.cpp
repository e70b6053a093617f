#include "sched/execute.h"

#include "sched/dispatch/injection.h"
#include "sched/oracle/recursion.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched {

Execution execute(const Workload& workload, const Policy& policy, EventConsumer* events) {
  return execute_injected(workload, policy, events, nullptr);
}

Execution execute_injected(const Workload& workload, const Policy& policy, EventConsumer* events,
                           Injection* injection) {
  Monitor monitor(events);
  const auto build_on = [&](Engine& engine) {
    Outcome outcome = workload(engine);
    return Execution{std::move(outcome), monitor.take_statistics()};
  };
  if (policy.mode != Policy::Mode::recursion) {
    const std::unique_ptr<Scheduler> scheduler = policy.make_scheduler();
    WorkerQueues ready(policy.is_repeatable() ? 1 : policy.workers);
    const std::unique_ptr<Bell> bell =
        injection != nullptr && !injection->hears_last_ring() ? make_deaf_bell() : std::make_unique<Bell>();
    const std::unique_ptr<Driver> driver = policy.mode == Policy::Mode::simulation
                                               ? make_simulation_driver(*scheduler, ready.only())
                                               : make_thread_driver(*scheduler, ready, *bell);
    const std::unique_ptr<Dispatcher> dispatcher =
        injection != nullptr ? make_injected_dispatcher(monitor, policy, *driver, ready, *injection)
                             : std::make_unique<Dispatcher>(monitor, policy, *driver, ready);
    try {
      Execution execution = build_on(*dispatcher);
      scheduler->end();
      return execution;
    } catch (const Restart& restart) {
      scheduler->end();
      monitor.restarted(restart.cause);
    }
  }
  return build_on(*make_recursive_engine(monitor, policy.salt));
}

}  // namespace hopacsota::sched
