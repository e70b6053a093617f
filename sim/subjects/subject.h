#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "sched/execute.h"
#include "sim/explore/faults.h"

namespace hopacsota::sim {

/// The status of a build that threw. Its diagnostics hold the message, which for a stall is the wait-for graph.
inline constexpr std::string_view internal_error = "internal-error";

/// Builds of one workload that follow each other as they would in a process of their own, with or without a fault.
class Trial {
 public:
  Trial(const sched::Workload& workload, const Fault* fault);
  ~Trial();

  /// Throws `sched::NoSuchSchedule`.
  sched::Execution build(sched::Policy policy, sched::EventConsumer* events = nullptr);

 private:
  const sched::Workload& workload_;
  std::unique_ptr<sched::Injection> injection_;
};

/// The build under `inline`. A `std::runtime_error` is taken for the caller's own mistake, such as an unreadable input,
/// and passes through.
sched::Execution build_oracle(const sched::Workload& workload);

/// How further builds under `inline` differ from the oracle, if any of a few does. Then no schedule is to blame.
std::string oracle_difference(const sched::Workload& workload, const sched::Outcome& oracle);

}  // namespace hopacsota::sim
