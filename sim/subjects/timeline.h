#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sched/events.h"
#include "sim/subjects/authors.h"

namespace hopacsota::sim {

/// Who ran what, and when. It holds nothing of the engine, and no build reads it.
struct Timeline {
  struct Body {
    std::string kind;
    sched::Description description;
    /// As in `sched::Event`.
    std::uint32_t identity = 0;
  };

  struct Action {
    sched::Operation operation = sched::Operation::start;
    /// `file:line:column`, or empty.
    std::string site = {};
    /// The body that an `insert` made, or that a `wait` left the worker for.
    std::optional<std::size_t> other = std::nullopt;
  };

  /// Nanoseconds since the build began; in simulation, steps.
  struct Interval {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  /// One body's stay on a worker; in simulation, the part of it in which no other body takes a step.
  struct Turn {
    std::size_t phase = 0;
    std::uint32_t worker = 0;
    std::size_t body = 0;
    Interval time = {};
    /// On real threads, only the claims and a last wait.
    std::vector<Action> actions = {};
    /// Absent if it could have gone on.
    std::optional<sched::Leave> leave = std::nullopt;
    /// What it was about to do then, if it ever did.
    std::optional<Action> next = std::nullopt;
    /// The body's steps so far, at the end.
    std::uint32_t progress = 0;
  };

  struct Phase {
    std::string name;
    Interval time;
  };

  bool is_simulated = false;
  std::vector<Body> bodies;
  std::vector<Phase> phases;
  /// In the order that they began.
  std::vector<Turn> turns;
  /// Why the build started again under `inline`, if it did. The turns end there.
  std::string restart;
  /// The body at which the merge stopped, if the run did not end.
  std::optional<Author> stop = std::nullopt;
};

class TimelineWriter final : public sched::EventConsumer {
 public:
  explicit TimelineWriter(bool is_simulated) { timeline_.is_simulated = is_simulated; }

  void consume(const sched::Event& event) override;
  /// Makes the next simulated step begin a turn, and returns that turn's index.
  std::size_t cut();
  Timeline take() &&;

 private:
  void claimed(const sched::Event& event);
  void stepped(const sched::Event& event);
  void left(const sched::Event& event);
  void expanded(const sched::Event& event);
  Timeline::Turn& begin_turn(const sched::Event& event);
  Timeline::Turn* open_turn(sched::BodyId body);
  std::uint64_t time_of(const sched::Event& event) const { return timeline_.is_simulated ? steps_ : event.nanoseconds; }

  struct Seen {
    const sched::KindBase* kind;
    std::optional<std::size_t> last_turn;
  };

  Timeline timeline_;
  std::vector<Seen> seen_;
  /// The bodies that the merge has open, and the site of its latest reference.
  std::vector<Author> path_;
  std::string call_;
  std::uint64_t steps_ = 0;
  bool is_cut_ = true;
};

}  // namespace hopacsota::sim
