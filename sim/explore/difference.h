#pragma once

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

/// The first lines on which two texts differ, in the manner of `diff`, or nothing if they are equal.
std::string first_difference(std::string_view part, Named<std::string> expected, Named<std::string> observed);

/// The same for the first part of two outcomes that differs.
std::string first_difference(Named<sched::Outcome> expected, Named<sched::Outcome> observed);

/// The first lines of a text, each on a line of its own after the prefix.
std::string excerpt(std::string_view text, std::string_view prefix, std::size_t most_lines);

}  // namespace hopacsota::sim
