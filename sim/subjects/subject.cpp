#include "sim/subjects/subject.h"

#include "sim/subjects/faults.h"
#include "sim/subjects/injection.h"

namespace hopacsota::sim {
namespace {

sched::Execution thrown(const std::exception& error) {
  return {{std::string(internal_error), {}, {}, error.what() + std::string("\n")}, {}};
}

sched::Execution run_under(const sched::Workload& workload, sched::Policy policy, sched::EventConsumer* events,
                           sched::Injection* injection) {
  // A test wants interleavings more than speed, so every thread takes part from the start.
  policy.cores = policy.workers;
  policy.gathers_workers = true;
  try {
    return sched::execute_injected(workload, policy, events, injection);
  } catch (const sched::NoSuchSchedule&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return thrown(error);
  }
}

}  // namespace

sched::Execution as_oracle(const std::function<sched::Execution()>& build) {
  try {
    return build();
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return thrown(error);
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

Subject Subject::of(const sched::Workload& workload) { return with_fault(workload, nullptr); }

}  // namespace hopacsota::sim
