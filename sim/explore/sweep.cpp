#include "sim/explore/sweep.h"

#include <array>

#include "policies/policies.h"

namespace hopacsota::sim {

Series repeated(sched::Policy policy, std::uint64_t times) {
  return {times, [policy = std::move(policy)](std::uint64_t /*index*/) { return policy; }};
}

std::vector<Series> seeded_series(Seeds seeds) {
  std::vector<Series> all;
  all.push_back({seeds.count, [=](std::uint64_t index) { return policies::random(seeds.first + index); }});
  for (const auto simulate : {policies::sim, policies::pct}) {
    all.push_back({seeds.count, [=](std::uint64_t index) {
                     constexpr std::array<std::size_t, 4> workers = {2, 3, 4, 8};
                     const std::uint64_t seed = seeds.first + index;
                     return simulate(seed, workers[seed % workers.size()]);
                   }});
  }
  for (Series& series : all) {
    const std::string spelling = series.policy(0).spelling;
    series.family = spelling.substr(0, spelling.find(':'));
  }
  return all;
}

std::vector<Series> usual_series(Seeds seeds, std::uint64_t repeat) {
  std::vector<Series> all = seeded_series(seeds);
  all.insert(all.end(), {repeated(policies::dfs()), repeated(policies::bfs())});
  for (const std::size_t threads : {1, 2, 4, 8}) all.push_back(repeated(policies::tbb(threads), repeat));
  return all;
}

}  // namespace hopacsota::sim
