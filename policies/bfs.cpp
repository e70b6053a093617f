#include "policies/policies.h"

namespace hopacsota::policies {

sched::Policy bfs() {
  return {"bfs", sched::Policy::Mode::threads, 1, 2, [] { return std::make_unique<sched::Scheduler>(); }};
}

}  // namespace hopacsota::policies
