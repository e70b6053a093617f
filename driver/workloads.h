#pragma once

#include <string>
#include "driver/settings.h"
#include "sim/subjects/faults.h"

namespace hopacsota::driver {

/// A whole build, from reading the files on. The workload throws `core::UnreadableInput`.
sched::Workload workload_for(core::BuildOptions options);

/// How `check` and `explain` build a program.
struct Exploration {
  struct Prepared {
    sim::Subject subject;
    /// As `core::inputs_of`.
    std::string inputs;
    /// What the subject runs, without a fault of the engine.
    sched::Workload workload;
  };

  /// Runs the front end, for all builds unless it is being explored. Throws `core::UnreadableInput`.
  Prepared prepare(const core::BuildOptions& options) const;

  /// The flags that give this again, each after a space.
  std::string shell_flags() const;
  /// A call of `check` that builds a program under one policy with those flags.
  std::string check_command(const core::BuildOptions& options, std::string_view policy, bool allows_errors) const;

  const sim::Fault* fault = nullptr;
  bool explores_front_end = false;
};

}  // namespace hopacsota::driver
