// A random walk. The seed also picks how often it switches, since a long run needs long stretches of one thread too.

#include "threads/strategies/strategy.h"

namespace hopacsota::threads {

Thread& choose_by_walk(const Choice& choice) {
  constexpr std::uint64_t fewest_switches = 16;
  static const std::uint64_t stretch = [] {
    std::uint64_t doublings = 1;
    while (fewest_switches << doublings < block().request.usual_decisions) ++doublings;
    return std::uint64_t{1} << draw() % doublings;
  }();
  if (&choice.usual == &choice.current && !choice.is_tired && draw() % stretch != 0) return choice.current;
  for (;;) {
    Thread& thread = *choice.runnable[draw() % choice.runnable.size()];
    if (choice.is_fair(thread)) return thread;
  }
}

}  // namespace hopacsota::threads
