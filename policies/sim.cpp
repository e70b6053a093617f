#include <fmt/core.h>

#include "policies/policies.h"
#include "sched/support/generator.h"

namespace hopacsota::policies {
namespace {

/// Every worker that can move is as likely as any other, and an idle one takes any ready body.
class Uniform final : public sched::Scheduler {
 public:
  explicit Uniform(std::uint64_t seed) : seed_(seed) {}

  void begin(std::string_view phase) override { generator_ = sched::Generator::for_phase(seed_, phase); }

  std::size_t choose(const sched::Choices& choices) override {
    const std::size_t worker = generator_.below(choices.held + std::min(choices.idle_workers, choices.ready));
    return worker < choices.held ? worker : choices.held + generator_.below(choices.ready);
  }

 private:
  std::uint64_t seed_;
  sched::Generator generator_{0};
};

}  // namespace

sched::Policy sim(std::uint64_t seed, std::size_t workers) {
  return {fmt::format("sim:{}:{}", seed, workers), sched::Policy::Mode::simulation, workers, seed,
          [seed] { return std::make_unique<Uniform>(seed); }};
}

}  // namespace hopacsota::policies
