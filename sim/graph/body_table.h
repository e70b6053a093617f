#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/graph/list_scheduler.h"

namespace hopacsota::sim {

/// A row for each body of a graph, in its order.
struct BodyTable {
  struct Row {
    OriginIndex origin = 0;
    std::string key;
    /// Its callers have its answer before its end: it announces, or it is only forked.
    bool is_annotated = false;
    Cost self_cost = 0;
    /// With all the bodies below it, by `parent`.
    Cost inclusive_cost = 0;
    /// Its first caller in canonical order. A stage's root has none.
    std::optional<BodyIndex> parent;
    /// The bodies that it refers to, each once: those whose end it needs, and the others.
    std::vector<BodyIndex> waited_for;
    std::vector<BodyIndex> not_waited_for;
    bool is_critical = false;
  };

  std::vector<Origin> origins;
  std::vector<Row> rows;
};

BodyTable body_table_of(const TaskGraph& graph, std::span<const Cause> critical_path);

/// For each body, whether it announces its answer.
std::vector<bool> announcers_in(const Shape& shape);

}  // namespace hopacsota::sim
