#include <fmt/core.h>

#include "policies/policies.h"
#include "sched/support/generator.h"

namespace hopacsota::policies {
namespace {

class AnyReady final : public sched::Scheduler {
 public:
  explicit AnyReady(std::uint64_t seed) : seed_(seed) {}

  void begin(std::string_view phase) override { generator_ = sched::Generator::for_phase(seed_, phase); }
  std::size_t pick(const sched::ReadyBodies& ready) override { return generator_.below(ready.size()); }

 private:
  std::uint64_t seed_;
  sched::Generator generator_{0};
};

}  // namespace

sched::Policy random(std::uint64_t seed) {
  return {fmt::format("random:{}", seed), sched::Policy::Mode::threads, 1, seed,
          [seed] { return std::make_unique<AnyReady>(seed); }};
}

}  // namespace hopacsota::policies
