// Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010): the thread of the highest
// random priority runs, and at a few random decisions the running one drops below all others.

#include <algorithm>
#include <array>

#include "threads/strategies/strategy.h"

namespace hopacsota::threads {

Thread& choose_by_pct(const Choice& choice) {
  constexpr std::uint64_t middle = std::uint64_t{1} << 62U;
  static const std::array<std::uint64_t, 4> changes = [] {
    std::array<std::uint64_t, 4> places = {never, never, never, never};
    const std::size_t count = 1 + draw() % places.size();
    for (std::size_t index = 0; index < count; ++index) places[index] = draw() % (block().request.usual_decisions + 1);
    return places;
  }();
  static std::uint64_t lowest = middle;

  for (Thread* thread : choice.runnable) {
    if (thread->priority == 0) thread->priority = middle + draw() % middle;
  }
  if (choice.is_tired || std::ranges::count(changes, block().summary.decisions) != 0)
    choice.current.priority = --lowest;
  return *highest(choice, [](const Thread& /*thread*/) { return true; });
}

}  // namespace hopacsota::threads
