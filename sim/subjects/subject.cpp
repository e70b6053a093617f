#include "sim/explore/trial.h"

#include "sched/injection.h"
#include "sim/explore/difference.h"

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
  policy.gathers_workers = true;
  try {
    return sched::execute(workload_, policy, events, injection_.get());
  } catch (const sched::NoSuchSchedule&) {
    throw;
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

std::string oracle_difference(const sched::Workload& workload, const sched::Outcome& oracle) {
  // What varies may do so only now and then.
  constexpr int tries = 10;
  Trial trial(workload, nullptr);
  std::string difference;
  for (int count = 0; count < tries && difference.empty(); ++count) {
    difference = first_difference({"the first run", oracle}, {"a later run", trial.build({}).outcome});
  }
  return difference;
}

}  // namespace hopacsota::sim
