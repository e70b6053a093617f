#pragma once

// A schedule as canonical order plus *goals*: steps that bodies take ahead of the merge's cursor, each at a moment of
// the cursor's progress. Unlike a decision's number, a goal means the same when others are left out. And it brings its
// own causes with it: to reach one, the bodies that lead to it are run as far as they must.

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "policies/depart.h"
#include "sched/events.h"

namespace hopacsota::sim {

/// How far a body has come. Its references are the same in every schedule; the steps between two depend on what it
/// finds.
struct Reach {
  std::uint32_t references = 0;
  std::uint32_t steps = 0;

  auto operator<=>(const Reach&) const = default;
};

/// How far canonical order has come.
struct Moment {
  /// How often the merge has opened or closed a body.
  std::size_t marks = 0;
  Reach cursor = {};

  auto operator<=>(const Moment&) const = default;
};

struct Goal {
  Moment when;
  std::size_t body;
  Reach reach;
};

/// What one simulated build has done so far.
class Course : public sched::EventConsumer {
 public:
  static constexpr std::size_t nobody = SIZE_MAX;
  /// A caller, and which of its references it is. A phase's root has nobody, and the number of the phase.
  using Call = std::pair<std::size_t, std::uint32_t>;

  struct Body {
    Call claim;
    std::uint32_t identity = 0;
    Reach reach = {};
    std::uint32_t merged_references = 0;
    std::size_t waits_for = nobody;
  };

  void consume(const sched::Event& event) override;

  Moment now() const { return {marks_, path_.empty() ? Reach{} : bodies_[path_.back()].reach}; }
  const std::vector<Body>& bodies() const { return bodies_; }
  const std::map<Call, std::size_t>& callees() const { return callees_; }
  /// Every step that was not the cursor's.
  const std::vector<Goal>& goals() const { return goals_; }

 protected:
  virtual void called(Call call, std::size_t callee) { callees_.try_emplace(call, callee); }

 private:
  std::vector<Body> bodies_;
  std::map<Call, std::size_t> callees_;
  std::vector<Goal> goals_;
  std::vector<std::size_t> path_;
  std::size_t marks_ = 0;
  std::uint32_t phases_ = 0;
  bool has_restarted_ = false;
};

/// Steers one build, whose events it must get, to some goals of an earlier build.
class Pursuit final : public Course {
 public:
  /// After the last goal it departs no more, if `runs_on`. Otherwise it goes back to the cursor at once.
  Pursuit(const Course& earlier, std::vector<Goal> goals, bool runs_on)
      : earlier_(earlier), wanted_(std::move(goals)), runs_on_(runs_on), here_(earlier.bodies().size(), nobody) {}

  std::size_t decide(const policies::Decision& decision);

 private:
  void called(Call call, std::size_t callee) override;
  /// The choice that leads to the goal; none if that is reached, or cannot be.
  std::optional<std::size_t> step_toward(const Goal& goal, const sched::Choices& choices) const;

  const Course& earlier_;
  std::vector<Goal> wanted_;
  std::size_t next_ = 0;
  bool runs_on_;
  /// A body is known across builds by a call that both make. These give its number in the other build.
  std::vector<std::size_t> here_;
  std::map<std::size_t, std::size_t> there_ = {{nobody, nobody}};
};

}  // namespace hopacsota::sim
