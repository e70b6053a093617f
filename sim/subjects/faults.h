#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sim/subjects/subject.h"

namespace hopacsota::sched {
class Injection;
}

namespace hopacsota::sim {

/// A defect that engines of this kind are prone to. The gate is known to be able to fail because it catches each.
struct Fault {
  std::string_view name;
  std::string_view summary;
  /// What it makes serves one build at a time.
  std::unique_ptr<sched::Injection> (*inject)();
};

/// The one fault that is the workload's to have, under `inline` too. It leaves the engine as it is.
inline constexpr std::string_view name_order_fault = "order-from-name-hashes";

std::span<const Fault> faults();
/// Those that no seeded policy can reach, since they lie between two engine operations. `hopacsota threads` does.
std::span<const Fault> thread_faults();

/// The workload on an engine that has the fault, if there is one, under every policy but `inline`. What it throws is
/// an `internal_error`, as `as_oracle` says.
Subject with_fault(const sched::Workload& workload, const Fault* fault);

}  // namespace hopacsota::sim
