#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sched/events.h"

namespace hopacsota::sim {

/// How a schedule used the ready queue and its workers' stacks.
struct QueueFigures {
  /// By kind: the bodies that a worker took from the queue, to start them or to go on after their prologue.
  std::map<std::string, std::uint64_t> deferred;
  /// The most bodies that were ready at once with no worker.
  std::uint64_t longest_queue = 0;
  /// The most bodies that ran one inside another, each in its caller's place.
  std::uint64_t deepest_nesting = 0;
};

class QueueCounter final : public sched::EventConsumer {
 public:
  void consume(const sched::Event& event) override;
  QueueFigures take() && { return std::move(figures_); }

 private:
  struct Body {
    bool is_root = false;
    bool may_be_deferred = false;
    bool is_deferred = false;
    bool is_queued = false;
    std::uint64_t depth = 1;
  };

  void entered(Body& body, const sched::Event& event);
  void unqueue(Body& body);

  QueueFigures figures_;
  std::vector<Body> bodies_;
  std::uint64_t queue_ = 0;
};

}  // namespace hopacsota::sim
