#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

class Newest final : public sched::Scheduler {
  std::size_t pick(std::size_t count) override { return count - 1; }
};

}  // namespace

sched::Policy dfs() {
  return {"dfs", sched::Policy::Mode::threads, 1, 1, [] { return std::make_unique<Newest>(); }};
}

}  // namespace hopacsota::policies
