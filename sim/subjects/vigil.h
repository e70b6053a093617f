#pragma once

// A build that crashes, aborts or hangs takes the process with it, and so would take its seed. A vigil names the
// schedule on stderr first.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "policies/depart.h"
#include "sim/subjects/subject.h"

namespace hopacsota::sim {

struct Vigil {
  std::string name = "workload";
  /// A command that builds under a spelling, or null. It is called in advance, with `inline`, with one that
  /// stands for all that have a seed, and with one that stands for real threads.
  std::function<std::string(const std::string& spelling)> reproduce = nullptr;
  /// A build that takes this many seconds has hung. Without it `inline` has ten minutes, and any other schedule one
  /// minute, or 100 times what `inline` took.
  std::optional<double> timeout = std::nullopt;
  /// Also names the body that was running, which slows a build down.
  bool names_bodies = false;
};

/// The same subject, under the vigil. Throws `std::invalid_argument` unless its timeout is above 0.
Subject with_vigil(Subject subject, const Vigil& vigil);
/// The same for a workload that will be built under this policy. No body is named.
sched::Workload with_vigil(sched::Workload workload, const Vigil& vigil, const sched::Policy& policy);

/// As `policies::steer`, and a vigil follows its departures, to spell the schedule so far.
sched::Policy steer(std::uint64_t seed, std::function<std::size_t(const policies::Decision&)> decide);

}  // namespace hopacsota::sim
