#include "sim/explore/trial.h"

#include "sched/injection.h"

namespace hopacsota::sim {
namespace {

sched::Execution thrown(const std::exception& error) {
  return {{std::string(internal_error), {}, {}, error.what() + std::string("\n")}, {}};
}

}  // namespace

Trial::Trial(const sched::Workload& workload, const Fault* fault)
    : workload_(workload), injection_(fault != nullptr ? fault->inject() : nullptr) {}

Trial::~Trial() = default;

sched::Execution Trial::build(sched::Policy policy, sched::EventConsumer* events) {
  // A test wants interleavings more than speed, so every thread takes part from the start.
  policy.cores = policy.workers;
  try {
    return sched::execute(workload_, policy, events, injection_.get());
  } catch (const std::exception& error) {
    return thrown(error);
  }
}

sched::Execution build_oracle(const sched::Workload& workload) {
  try {
    return sched::execute(workload, {});
  } catch (const std::runtime_error&) {
    throw;
  } catch (const std::exception& error) {
    return thrown(error);
  }
}

}  // namespace hopacsota::sim
