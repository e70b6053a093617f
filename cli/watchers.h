#pragma once

#include <string>

#include "cli/commands.h"
#include "sched/execute.h"

namespace hopacsota::cli {

/// The flags of `build` that consume its events.
class Watchers {
 public:
  void declare(Flags& flags);

  const std::string& trace_path() const { return trace_; }
  /// `sched::execute`, watched. The trace is written even after an internal error.
  sched::Execution execute(const sched::Workload& workload, const sched::Policy& policy) const;

 private:
  bool shows_hud_ = false;
  std::string trace_;
};

}  // namespace hopacsota::cli
