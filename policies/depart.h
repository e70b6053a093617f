#pragma once

// A schedule written as its departures from canonical order.
//
// There are as many simulated workers as are wanted, and by default the body under the merge's cursor takes every step.
// A departure chooses another body at one decision. That body's worker then keeps moving until it has nothing to run,
// or until the next departure, and then canonical order takes over again.

#include <vector>

#include "sched/policy.h"

namespace hopacsota::policies {

struct Departure {
  std::string phase;
  /// From 0, among those of its phase that have more than one option.
  std::uint64_t decision = 0;
  /// An index into `sched::Choices`.
  std::uint64_t choice = 0;

  bool operator==(const Departure&) const = default;
};

/// A build that does not make every departure throws `sched::NoSuchSchedule` at its end.
sched::Policy depart(std::uint64_t seed, std::vector<Departure> departures);

struct Decision {
  const std::string& phase;
  std::uint64_t number;
  const sched::Choices& choices;
  /// What is chosen without a departure.
  std::size_t usual;
};

/// The same workers, with each choice left to a function that must serve one build at a time. Searches use it, and
/// then spell what they found with `depart`.
sched::Policy steer(std::uint64_t seed, std::function<std::size_t(const Decision&)> decide);

}  // namespace hopacsota::policies
