#pragma once

#include <string>
#include <string_view>

#include "sim/graph/graph.h"

namespace hopacsota::sim {

/// The readers throw `BadGraph`, and return only graphs that `TaskGraph::validate` accepts.
TaskGraph read_json_graph(std::string_view text);
/// The format of the Standard Task Graph set: a task starts once all its predecessors have ended.
/// Its two dummy tasks are left out.
TaskGraph read_stg_graph(std::string_view text);

std::string json_text(const TaskGraph& graph);

}  // namespace hopacsota::sim
