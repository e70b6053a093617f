#include "sim/subjects/subject.h"

#include <cxxabi.h>

#include <boost/core/demangle.hpp>

#include "sched/interrupt.h"
#include "sim/subjects/faults.h"
#include "sim/subjects/injection.h"

namespace hopacsota::sim {
namespace {

std::string type_of_exception() {
  const std::type_info* type = abi::__cxa_current_exception_type();
  return type != nullptr ? boost::core::demangle(type->name()) : "unknown";
}

/// Of the exception that is being handled. Those that end a sweep go on. `execute` remembers a restart by itself.
sched::Outcome outcome_of_exception(std::string_view status) {
  std::string message;
  try {
    throw;
  } catch (const sched::Interrupted&) {
    throw;
  } catch (const sched::NoSuchSchedule&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const sched::InternalError& error) {
    status = internal_error;
    message = error.what();
  } catch (const std::exception& error) {
    message = (status == internal_error ? "" : type_of_exception() + ": ") + error.what();
  } catch (...) {
    message = "an exception of type " + type_of_exception();
  }
  return {std::string(status), {}, {}, message.ends_with('\n') ? message : message + '\n'};
}

sched::Execution run_under(const sched::Workload& workload, sched::Policy policy, sched::EventConsumer* events,
                           sched::Injection* injection) {
  // A test wants interleavings more than speed, so every thread takes part from the start.
  policy.cores = policy.workers;
  policy.gathers_workers = true;
  try {
    return sched::execute_injected(workload, policy, events, injection);
  } catch (...) {
    return {outcome_of_exception(internal_error), {}};
  }
}

}  // namespace

sched::Workload catching(sched::Workload workload) {
  return [workload = std::move(workload)](sched::Engine& engine) {
    try {
      return workload(engine);
    } catch (...) {
      return outcome_of_exception(uncaught_exception);
    }
  };
}

sched::Execution as_oracle(const std::function<sched::Execution()>& build) {
  try {
    return build();
  } catch (const std::runtime_error&) {
    throw;
  } catch (...) {
    return {outcome_of_exception(internal_error), {}};
  }
}

Subject with_fault(const sched::Workload& workload, const Fault* fault) {
  const auto shared = std::make_shared<const sched::Workload>(workload);
  Subject subject;
  subject.oracle = [shared] { return as_oracle([&] { return sched::execute(*shared, {}); }); };
  subject.begin_trial = [shared, fault]() -> Trial {
    const std::shared_ptr<sched::Injection> injection = fault != nullptr ? fault->inject() : nullptr;
    return [shared, injection](const sched::Policy& policy, sched::EventConsumer* events) {
      return run_under(*shared, policy, events, injection.get());
    };
  };
  return subject;
}

Subject Subject::of(const sched::Workload& workload) { return with_fault(catching(workload), nullptr); }

}  // namespace hopacsota::sim
