// The canonical schedule, but for a list of departures. A thread counts all its own steps, points or not, so a
// departure means the same whatever the census found, and mostly the same when an earlier one is taken away.

#include <algorithm>
#include <utility>

#include "threads/strategies/strategy.h"

namespace hopacsota::threads {

const Departure* departure_of(const Thread& thread) {
  const auto& departures = block().departures;
  const auto place = [](const Departure& each) { return std::pair(each.thread, each.step); };
  const std::pair here(thread.index, thread.steps);
  const Departure* found = std::ranges::lower_bound(departures, here, {}, place);
  return found != departures.end() && place(*found) == here ? found : nullptr;
}

}  // namespace hopacsota::threads
