#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

class Oldest final : public sched::Scheduler {
  std::size_t pick(const sched::ReadyBodies& /*ready*/) override { return 0; }
};

}  // namespace

sched::Policy bfs() {
  return {"bfs", sched::Policy::Mode::threads, 1, 2, [] { return std::make_unique<Oldest>(); }};
}

}  // namespace hopacsota::policies
