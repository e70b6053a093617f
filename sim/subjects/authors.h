#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sched/execute.h"

namespace hopacsota::sim {

/// A body, and its first call in canonical order. Places are `file:line:column`, or empty.
struct Author {
  std::string kind;
  std::string name;
  std::string position;
  std::string caller = {};
  std::string call = {};
};

/// Which body gave each part of an outcome.
struct Authors {
  /// In canonical order, with their texts.
  std::vector<std::pair<std::string, Author>> effects;
  /// The bodies that the output names, with their numbers there.
  std::vector<std::pair<std::size_t, Author>> numbered;

  /// For a text that starts with some of the effects, each on lines of its own.
  std::optional<Author> of_effect_at(std::string_view text, std::size_t offset) const;
};

/// Builds once. The policy must keep to canonical order, and not be `inline`, which keeps no lists.
Authors authors_of(const sched::Workload& workload, const sched::Policy& canonical);

}  // namespace hopacsota::sim
