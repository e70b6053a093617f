#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace hopacsota::sim {

/// Of at least one value.
inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Of two sides that took turns, with a time for each round.
inline double median_ratio(std::vector<double> times, const std::vector<double>& others) {
  for (std::size_t round = 0; round < times.size(); ++round) times[round] /= others.at(round);
  return median_of(std::move(times));
}

}  // namespace hopacsota::sim
