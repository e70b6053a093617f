#pragma once

#include <array>
#include <atomic>

#include "sched/policy.h"
#include "sched/support/hash.h"

namespace hopacsota::policies {

/// Takes the first ready body, which is nearest to the root and so leads to the most work. But while the frontier is
/// narrow it passes over leaves, since only a body that forks can feed idle workers. It learns which families of bodies
/// are leaves as they end.
class ForkersFirst : public sched::Scheduler {
 public:
  static constexpr std::size_t narrow = 8;

  std::size_t pick(const sched::ReadyBodies& ready) override {
    for (std::size_t index = 0; ready.size() <= narrow && index < ready.size(); ++index) {
      const sched::ReadyBody body = ready.at(index);
      if (body.has_stack || body.forecast.urgency > 0 || habit_of(body) != Habit::leaf) return index;
    }
    return 0;
  }

  void ended(const sched::ReadyBody& body, bool is_leaf) override {
    const Habit seen = is_leaf ? Habit::leaf : Habit::forks;
    if (habit_of(body) < seen) habit_of(body) = seen;
  }

 private:
  enum class Habit : std::uint8_t { unknown, leaf, forks };

  std::atomic<Habit>& habit_of(const sched::ReadyBody& body) {
    return habits_[(sched::mix(sched::to_word(&body.kind), 0) + body.forecast.family) % habits_.size()];
  }

  std::array<std::atomic<Habit>, 4096> habits_{};
};

}  // namespace hopacsota::policies
