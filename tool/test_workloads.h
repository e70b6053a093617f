#pragma once

#include <atomic>
#include <functional>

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

/// Two forked bodies call a function, and tell it whether they start out of order. What it throws leaves the workload.
inline sched::Workload calling(const std::function<void(bool is_out_of_order)>& function) {
  return [function](sched::Engine& engine) {
    std::atomic<int> counter = 0;
    const sched::Query<int(int)> part("part", [&](sched::Context& context, int own) {
      for (int other = 1; own == 0 && other <= 2; ++other) part.fork(context, other);
      if (own != 0) function(++counter != own);
      return own;
    });
    return sched::Outcome{"ok", std::to_string(part.evaluate(engine, 0).result()), {}, {}};
  };
}

inline void throw_out_of_order(bool is_out_of_order) {
  if (is_out_of_order) throw 42;
}

}  // namespace hopacsota::tool::test
