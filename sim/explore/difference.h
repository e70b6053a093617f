#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sched/outcome.h"

namespace hopacsota::sim {

/// A text or an outcome, and what a reader knows it as.
template <class Value>
struct Named {
  std::string_view name;
  const Value& value;
};

/// Where two texts first differ, how many lines do, and the start of their diff; or nothing if they are equal.
std::string first_difference(std::string_view part, Named<std::string> expected, Named<std::string> observed);

/// How many lines differ between two texts that do, as a phrase.
std::string summary_of_diff(std::string_view expected, std::string_view observed);

/// As `first_difference`, for the first part of two outcomes that differs.
std::string first_difference(Named<sched::Outcome> expected, Named<sched::Outcome> observed);

/// The first line in which two outcomes of one status differ.
struct Divergence {
  std::string_view part;
  std::string sched::Outcome::*member;
  /// Where that line starts, in both.
  std::size_t offset;
};
std::optional<Divergence> divergence_of(const sched::Outcome& expected, const sched::Outcome& observed);

/// Equal for two outcomes that go wrong in one way: with the same error at the same place, or from the same line on.
std::string symptom_of(const sched::Outcome& expected, const sched::Outcome& observed);

/// The name of the function whose definition holds the line at this offset, if the layout shows one.
std::string_view function_at(std::string_view text, std::size_t offset);

/// The first lines of a text, each on a line of its own after the prefix.
std::string excerpt(std::string_view text, std::string_view prefix, std::size_t most_lines);

}  // namespace hopacsota::sim
