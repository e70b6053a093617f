#pragma once

#include <vector>

#include "sim/graph/study.h"

namespace hopacsota::sim {

/// The segments of a longest path, first to last, in a schedule with unlimited workers and every detail.
std::vector<Cause> critical_path(const Shape& shape, const Schedule& unlimited);

/// Finds what holds the graph back, tries the techniques on it, takes the best, and goes on with what is left.
/// Each trial is two simulations, so the larger the graph, the fewer there are.
std::vector<Chain> critical_chains(const TaskGraph& graph, const Schedule& unlimited, const StudyOptions& options);

}  // namespace hopacsota::sim
