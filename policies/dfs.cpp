#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

class Newest final : public sched::Scheduler {
  std::size_t pick(const sched::ReadyBodies& ready) override { return ready.size() - 1; }
};

}  // namespace

sched::Policy dfs() {
  return {"dfs", sched::Policy::Mode::threads, 1, 1, [] { return std::make_unique<Newest>(); }};
}

}  // namespace hopacsota::policies
