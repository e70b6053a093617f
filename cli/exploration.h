#pragma once

#include <string>

#include "cli/build_settings.h"
#include "sim/explore/faults.h"

namespace hopacsota::cli {

/// The flags that `check` and `explain` share.
class Exploration {
 public:
  void declare(Flags& flags);

  const sim::Fault* fault() const { return fault_; }
  /// Runs the front end now and for all builds, unless it is being explored. Throws `core::UnreadableInput`.
  sched::Workload workload(const core::BuildOptions& options) const;

  /// These flags as they were given, each after a space.
  std::string shell_flags() const;
  /// A call of `check` that builds a program under one policy with these flags.
  std::string check_command(const core::BuildOptions& options, std::string_view policy) const;

 private:
  const sim::Fault* fault_ = nullptr;
  bool explores_front_end_ = false;
};

/// This program as it was called, quoted for a shell.
std::string own_command();

}  // namespace hopacsota::cli
