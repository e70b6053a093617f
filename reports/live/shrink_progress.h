#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "reports/format/prose.h"
#include "sim/explore/explain.h"

namespace hopacsota::reports {

/// How far `explain` has come, for a live display. Any thread may use it.
class ShrinkProgress {
 public:
  void update(const sim::ShrinkProgress& progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
  }

  std::vector<std::string> lines() const {
    const std::lock_guard lock(mutex_);
    if (progress_.builds == 0) return {"comparing the schedule with inline"};
    return {"shrinking: " + counted(progress_.builds, "build") +
            (progress_.departures ? ", " + counted(*progress_.departures, "departure") + " left" : "")};
  }

 private:
  mutable std::mutex mutex_;
  sim::ShrinkProgress progress_;
};

}  // namespace hopacsota::reports
