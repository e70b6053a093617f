#pragma once

#include "sched/kind.h"

namespace hopacsota::sched {

/// What the bodies that canonical order has reached come to, or may come to.
struct Totals {
  std::uint64_t bodies = UINT64_MAX;
  /// As `Body::spend` counts them.
  std::uint64_t steps = UINT64_MAX;
  /// Of their keys, and what `Body::weigh` says.
  std::uint64_t bytes = UINT64_MAX;
};

/// One reference on the canonical walk.
struct PathStep {
  const KindBase* kind;
  Words key;
  /// In the body that made it; null for the root.
  Site site;
};

/// Keeps the totals along the canonical walk. A body counts as it was at the reference by which the walk left it, and
/// once it is closed as it ended. So what it did ahead of the walk makes no difference.
class Meter {
 public:
  /// One body's own counts, so far.
  struct Reading {
    std::uint64_t steps = 0;
    std::uint64_t bytes = 0;
    bool is_aside = false;
  };

  explicit Meter(Totals most = {}) : most_(most) {}

  const Totals& totals() const { return totals_; }
  /// The references that opened a body, in order, if their number is limited.
  const std::vector<PathStep>& opened() const { return opened_; }
  bool is_over_limit() const {
    if (is_aside_) return false;
    return totals_.bodies > most_.bodies || totals_.steps > most_.steps || totals_.bytes > most_.bytes;
  }

  void open_root() { open_.assign(1, {}); }

  /// The key must last as long as the engine.
  void open(Reading caller, const PathStep& step) {
    is_aside_ = !step.kind->is_metered();
    if (!is_aside_) update(caller);
    open_.push_back({.is_aside = is_aside_});
    if (is_aside_) return;
    ++totals_.bodies;
    totals_.bytes += step.key.size_bytes();
    if (most_.bodies != UINT64_MAX) opened_.push_back(step);
  }

  void close(Reading ended) {
    is_aside_ = open_.back().is_aside;
    if (!is_aside_) update(ended);
    open_.pop_back();
  }

 private:
  void update(Reading now) {
    totals_.steps += now.steps - open_.back().steps;
    totals_.bytes += now.bytes - open_.back().bytes;
    open_.back() = now;
  }

  Totals most_;
  Totals totals_{0, 0, 0};
  std::vector<Reading> open_;
  std::vector<PathStep> opened_;
  /// The last body to open or close is not metered.
  bool is_aside_ = false;
};

}  // namespace hopacsota::sched
