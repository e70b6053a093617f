#pragma once

#include <memory>

#include "sched/dispatch/driver.h"
#include "sched/policy.h"
#include "sched/workers/bell.h"
#include "sched/workers/worker_queues.h"

namespace hopacsota::sched {

/// Each refers to its arguments.
std::unique_ptr<Driver> make_thread_driver(Scheduler& scheduler, WorkerQueues& ready, Bell& bell);
std::unique_ptr<Driver> make_simulation_driver(Scheduler& scheduler, const ReadySet& ready);

}  // namespace hopacsota::sched
