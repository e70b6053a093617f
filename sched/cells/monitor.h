#pragma once

#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

#include "sched/cells/cell.h"
#include "sched/execute.h"

namespace hopacsota::sched {

/// The statistics and the event stream of one build. Calls never overlap, but as `share` allows.
class Monitor {
 public:
  explicit Monitor(EventConsumer* events) : events_(events) {}

  bool is_on() const { return events_ != nullptr; }
  /// Nanoseconds since the build began; or 0, without reading a clock, if nothing consumes events.
  std::uint64_t now() const { return is_on() ? elapsed() : 0; }

  /// Until the phase ends, `send`, `claimed` and `pass_on` may come from several threads at once. Events then wait for
  /// `pass_on`, so that the consumer runs under no lock that a worker needs.
  void share() { is_shared_ = true; }
  /// Gives the consumer what has been sent, unless another thread is at it and keeps up.
  void pass_on() {
    if (is_shared_ && is_on()) consume_backlog();
  }

  void phase_began(std::string_view phase);
  void phase_ended(std::string_view phase);
  void restarted(std::string_view cause);

  /// Sends the event as one about `body`. The compiler drops the making of it where events are off.
  void send(const Cell& body, const Event& event) {
    if (is_on()) [[unlikely]] {
      deliver(body, event);
    }
  }

  /// Numbers a new cell, before any other thread can see it.
  void claimed(Cell& cell);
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
  void post(const Cell& body, Event& event);
  void consume_backlog();
  void deliver(Event::Type type, std::string_view text);

  EventConsumer* events_;
  bool is_shared_ = false;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::uint64_t phase_began_ = 0;
  alignas(64) std::vector<std::pair<std::string_view, std::uint64_t>> bodies_;
  Statistics statistics_;

  alignas(64) std::atomic<std::uint32_t> cells_ = 0;
  ShortMutex backlog_mutex_;
  std::vector<Event> backlog_;
  std::mutex consumer_mutex_;
  std::vector<Event> consumed_;
};

}  // namespace hopacsota::sched
