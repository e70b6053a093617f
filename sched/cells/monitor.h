#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "sched/cells/cell.h"
#include "sched/execute.h"

namespace hopacsota::sched {

/// The statistics and the event stream of one build. Calls never overlap, but for `is_on` and `now`.
class Monitor {
 public:
  explicit Monitor(EventConsumer* events) : events_(events) {}

  bool is_on() const { return events_ != nullptr; }
  /// Nanoseconds since the build began; or 0, without reading a clock, if nothing consumes events.
  std::uint64_t now() const { return is_on() ? elapsed() : 0; }

  void phase_began(std::string_view phase);
  void phase_ended(std::string_view phase);
  void restarted(std::string_view cause);

  /// Sends the event as one about `body`. The compiler drops the making of it where events are off.
  void send(const Cell& body, const Event& event) {
    if (is_on()) [[unlikely]] {
      deliver(body, event);
    }
  }

  void claimed(const Cell& cell) {
    send(cell, {.type = Event::Type::claimed,
                .other = cell.claimer != nullptr ? cell.claimer->id : BodyId::none,
                .site = cell.claimed_at});
  }
  void referred(const Cell& caller, const Reference& reference) {
    send(caller, {.type = Event::Type::merged_reference,
                  .need = reference.need,
                  .other = reference.cell->id,
                  .cost = reference.cost,
                  .site = reference.site});
  }
  void expanded(const Cell& cell);
  void closed(const Cell& cell);

  Statistics& statistics() { return statistics_; }
  /// Call it before the engine is destroyed, which the names of kinds outlive.
  Statistics take_statistics();

 private:
  std::uint64_t elapsed() const;
  void deliver(const Cell& body, Event event);
  void deliver(Event::Type type, std::string_view text);

  EventConsumer* events_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::uint64_t phase_began_ = 0;
  std::vector<std::pair<std::string_view, std::uint64_t>> bodies_;
  Statistics statistics_;
};

}  // namespace hopacsota::sched
