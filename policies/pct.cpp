// Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010).
//
// Each worker has a random priority, and the highest one that can move does. At a change point the worker that would
// have moved drops below all others. So a worker can be held back for as long as the others have anything to do, which
// uniform switching almost never does. The paper draws its change points from a known length of run; here the length is
// unknown, so each gap is drawn in proportion to the decisions so far, which gives a few for every tenfold of length.

#include <fmt/core.h>

#include <vector>

#include "policies/policies.h"
#include "sched/support/generator.h"

namespace hopacsota::policies {
namespace {

class Priorities final : public sched::Scheduler {
 public:
  Priorities(std::uint64_t seed, std::size_t workers) : seed_(seed), priorities_(workers) {}

  void begin(std::string_view phase) override {
    generator_ = sched::Generator::for_phase(seed_, phase);
    for (std::int64_t& priority : priorities_) priority = static_cast<std::int64_t>(generator_.next() >> 1U);
    decisions_ = 0;
    draw_change_point();
  }

  std::size_t choose(const sched::Choices& choices) override {
    if (++decisions_ == change_point_) {
      priorities_[choices.at(highest(choices)).worker] = -decisions_;
      draw_change_point();
    }
    const std::size_t choice = highest(choices);
    return choice < choices.held ? choice : choices.held + generator_.below(choices.ready);
  }

 private:
  /// One idle worker stands for all of the ready bodies.
  std::size_t highest(const sched::Choices& choices) const {
    std::size_t best = 0;
    for (std::size_t index = 1; index < std::min(choices.size(), choices.held + 1); ++index) {
      if (priorities_[choices.at(index).worker] > priorities_[choices.at(best).worker]) best = index;
    }
    return best;
  }

  void draw_change_point() {
    constexpr std::uint64_t first_gap = 16;
    change_point_ = decisions_ + 1 + static_cast<std::int64_t>(generator_.below(first_gap + 2 * decisions_));
  }

  std::uint64_t seed_;
  sched::Generator generator_{0};
  std::vector<std::int64_t> priorities_;
  std::int64_t decisions_ = 0;
  std::int64_t change_point_ = 0;
};

}  // namespace

sched::Policy pct(std::uint64_t seed, std::size_t workers) {
  return {fmt::format("pct:{}:{}", seed, workers), sched::Policy::Mode::simulation, workers, seed,
          [=] { return std::make_unique<Priorities>(seed, workers); }};
}

}  // namespace hopacsota::policies
