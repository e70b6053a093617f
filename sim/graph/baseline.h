#pragma once

// A study against an earlier one, and against the limits that make a gate of it.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/graph/study.h"

namespace hopacsota::sim {

/// What a comparison needs of an earlier study of a program that built.
struct EarlierStudy {
  std::string name;
  std::vector<std::pair<std::string, std::string>> settings;
  Figures bodies;
  std::optional<Figures> whole_build;
};

/// Each is of the whole build, where the studies have one.
struct StudyLimits {
  /// A share of the earlier span: 0.05 allows 5% more.
  std::optional<double> most_span_growth;
  std::optional<double> least_parallelism;
};

/// Fills `Study::earlier` of each study that has a namesake. One program and one earlier study belong together
/// whatever they are called. Throws `std::invalid_argument` if none has one, or if the units differ.
void compare_with(std::span<const EarlierStudy> baseline, std::span<Study> studies);

/// Fills `Study::breaches`, and returns whether there are none.
bool hold_to(const StudyLimits& limits, std::span<Study> studies);

}  // namespace hopacsota::sim
