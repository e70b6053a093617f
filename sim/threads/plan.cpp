// A sweep opens with the runs of the census. The canonical one is enough to find the two likeliest sites to hold at, so
// those come between them. Holding then goes through every site once in canonical order, before it picks them by seed.

#include "sim/threads/plan.h"

#include <algorithm>

#include "sched/support/generator.h"

namespace hopacsota::sim {
namespace {

using threads::Strategy;

ThreadSchedule holding(const Census::Hold& hold) { return {Strategy::hold, 0, false, hold.site, hold.free_arrivals}; }

ThreadSchedule seeded_holding(const Census& census, std::uint64_t seed) {
  sched::Generator generator(seed);
  // The lesser of two draws favours the likelier sites, and early arrivals.
  const auto lowish = [&](std::uint64_t bound) { return std::min({generator.below(bound), generator.below(bound)}); };
  const Census::Hold& hold = census.holds[lowish(census.holds.size())];
  return {Strategy::hold, seed, false, hold.site, generator.below(2) == 0 ? 0 : lowish(hold.visits)};
}

}  // namespace

ThreadSchedule ThreadPlan::at(std::uint64_t index, const Experiment& experiment) const {
  const auto holds_per_round = static_cast<std::uint64_t>(std::ranges::count(rotation, Strategy::hold));
  const std::vector<Census::Hold>& likeliest = experiment.first_census().holds;
  const std::uint64_t early_holds =
      holds_per_round == 0 ? 0 : std::min<std::uint64_t>(likeliest.size(), ThreadSchedule::census_runs);
  if (index-- == 0) return {};
  for (std::uint64_t number = 0; number < ThreadSchedule::census_runs; ++number) {
    if (number < early_holds && index-- == 0) return holding(likeliest[number]);
    if (index-- == 0) return ThreadSchedule::census(number + 1);
  }

  const std::uint64_t seed = first_seed + index + 1;
  const auto place = static_cast<std::ptrdiff_t>(index % rotation.size());
  if (rotation[place] != Strategy::hold) return {rotation[place], seed};
  const Census& census = experiment.census();
  if (census.holds.empty()) return {Strategy::pos, seed};
  const std::uint64_t held_before = early_holds + index / rotation.size() * holds_per_round +
                                    std::count(rotation.begin(), rotation.begin() + place, Strategy::hold);
  // A sweep that goes on from another would only repeat them.
  const bool is_first_round = held_before < census.holds.size() && first_seed == 0;
  return is_first_round ? holding(census.holds[held_before]) : seeded_holding(census, seed);
}

}  // namespace hopacsota::sim
