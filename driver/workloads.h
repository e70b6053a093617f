#pragma once

#include <string>

#include "cli/build_settings.h"
#include "sim/explore/faults.h"

namespace hopacsota::cli {

/// The flags that `check` and `explain` share.
class Exploration {
 public:
  struct Prepared {
    sched::Workload workload;
    /// As `core::inputs_of`.
    std::string inputs;
  };

  void declare(Flags& flags);

  const sim::Fault* fault() const { return fault_; }
  /// Runs the front end, for all builds unless it is being explored. Throws `core::UnreadableInput`.
  Prepared prepare(const core::BuildOptions& options) const;

  /// These flags as they were given, each after a space.
  std::string shell_flags() const;
  /// A call of `check` that builds a program under one policy with these flags.
  std::string check_command(const core::BuildOptions& options, std::string_view policy, bool allows_errors) const;

 private:
  const sim::Fault* fault_ = nullptr;
  bool explores_front_end_ = false;
};

/// This program as it was called, quoted for a shell.
std::string own_command();

}  // namespace hopacsota::cli
