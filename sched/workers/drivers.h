#pragma once

#include <memory>

#include "sched/dispatch/dispatcher.h"
#include "sched/workers/bell.h"
#include "sched/workers/worker_queues.h"

namespace hopacsota::sched {

/// Each refers to its arguments.
std::unique_ptr<Driver> make_thread_driver(Scheduler& scheduler, WorkerQueues& ready, Bell& bell);
std::unique_ptr<Driver> make_simulation_driver(Scheduler& scheduler, const ReadySet& ready);

/// What `execute` makes an engine of. The harness puts faulty parts in their place.
struct Parts {
  virtual std::unique_ptr<Bell> make_bell() const { return std::make_unique<Bell>(); }
  virtual std::unique_ptr<Dispatcher> make_dispatcher(Monitor& monitor, const Policy& policy, Driver& driver,
                                                      ReadyQueue& ready) const {
    return std::make_unique<Dispatcher>(monitor, policy, driver, ready);
  }
};
Execution execute_with(const Parts& parts, const Workload& workload, const Policy& policy, EventConsumer* events);

}  // namespace hopacsota::sched
