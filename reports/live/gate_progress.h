#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "reports/format/prose.h"
#include "sim/explore/gate.h"

namespace hopacsota::reports {

/// How far a sweep has come, for a live display. Any thread may use it.
class GateProgress {
 public:
  explicit GateProgress(const std::vector<sim::Program>& programs) : programs_(programs) {}

  void update(const sim::Progress& progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
  }

  std::vector<std::string> lines() const {
    const std::lock_guard lock(mutex_);
    return {grouped(progress_.programs_done) + " of " + counted(programs_.size(), "program") + ", " +
            counted(progress_.runs, "run") + ", " + counted(progress_.failures, "failure") + ": " +
            programs_.at(progress_.program).name};
  }

 private:
  const std::vector<sim::Program>& programs_;
  mutable std::mutex mutex_;
  sim::Progress progress_;
};

}  // namespace hopacsota::reports
