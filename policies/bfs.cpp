#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

class Oldest final : public sched::Scheduler {
  std::size_t pick(std::size_t /*count*/) override { return 0; }
};

}  // namespace

sched::Policy bfs() {
  return {"bfs", sched::Policy::Mode::threads, 1, 2, [] { return std::make_unique<Oldest>(); }};
}

}  // namespace hopacsota::policies
