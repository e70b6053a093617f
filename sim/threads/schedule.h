#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "threads/protocol.h"

namespace hopacsota::sim {

inline constexpr std::string_view thread_spellings =
    "canonical, census:1, census:2, walk:SEED, pct:SEED, pos:SEED, hold:SITE:FREE:SEED, depart:THREAD.STEP-NEXT:...";

/// One schedule of a program's real threads. With the program and its input, it is the whole description of a run.
struct ThreadSchedule {
  static constexpr std::uint64_t census_runs = 2;

  /// Throws `sched::NoSuchSchedule`.
  static ThreadSchedule parse(std::string_view spelling);
  static ThreadSchedule census(std::uint64_t number) { return {threads::Strategy::pos, number, true}; }
  std::string spelling() const;

  threads::Strategy strategy = threads::Strategy::canonical;
  std::uint64_t seed = 0;
  bool is_census = false;
  threads::Site held_site = 0;
  std::uint64_t free_arrivals = 0;
  /// In the order that they are made.
  std::vector<threads::Departure> departures = {};
};

}  // namespace hopacsota::sim
