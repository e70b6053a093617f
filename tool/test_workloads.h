#pragma once

#include <atomic>

#include "sched/query.h"

namespace hopacsota::tool::test {

/// Two forked bodies each emit a number, which with the bug comes from a counter.
inline sched::Workload numbering(bool has_bug) {
  return [has_bug](sched::Engine& engine) {
    std::atomic<int> counter = 0;
    const sched::Query<void(int)> part("part", [&](sched::Context& context, int own) {
      for (int other = 1; own == 0 && other <= 2; ++other) part.fork(context, other);
      if (own != 0) context.emit(std::pair(own, has_bug ? ++counter : own));
    });
    return part.evaluate(engine, 0).outcome();
  };
}

}  // namespace hopacsota::tool::test
