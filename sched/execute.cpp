#include "sched/execute.h"

#include "sched/oracle/recursion.h"
#include "sched/workers/drivers.h"

namespace hopacsota::sched {

Execution execute(const Workload& workload, const Policy& policy, EventConsumer* events) {
  return execute_with({}, workload, policy, events);
}

Execution execute_with(const Parts& parts, const Workload& workload, const Policy& policy, EventConsumer* events) {
  Monitor monitor(events);
  const auto build_on = [&](std::unique_ptr<Engine> engine) {
    Outcome outcome = engine->build(workload);
    [[maybe_unused]] static Engine* volatile kept = nullptr;
    if (policy.is_last) kept = engine.release();
    return Execution{std::move(outcome), monitor.take_statistics()};
  };
  if (policy.mode != Policy::Mode::recursion) {
    const std::unique_ptr<Scheduler> scheduler = policy.make_scheduler();
    WorkerQueues ready(policy.is_repeatable() ? 1 : policy.workers);
    const std::unique_ptr<Bell> bell = parts.make_bell();
    const std::unique_ptr<Driver> driver = policy.mode == Policy::Mode::simulation
                                               ? make_simulation_driver(*scheduler, ready.only())
                                               : make_thread_driver(*scheduler, ready, *bell);
    try {
      Execution execution = build_on(parts.make_dispatcher(monitor, policy, *driver, ready));
      scheduler->end();
      return execution;
    } catch (const Restart& restart) {
      scheduler->end();
      monitor.restarted(restart.cause);
    }
  }
  return build_on(make_recursive_engine(monitor, policy.salt));
}

}  // namespace hopacsota::sched
