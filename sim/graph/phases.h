#pragma once

#include <span>
#include <vector>

#include "sim/graph/study.h"

namespace hopacsota::sim {

/// The totals by `Origin::phase`, in the order that the phases do their work. `path` is the schedule's critical one.
std::vector<PhaseTotals> phases_of(const TaskGraph& graph, const Schedule& unlimited, std::span<const Cause> path);

/// The work that more workers cannot share: that of the bodies that trail others, and whatever else runs alone.
Cost serial_work_of(const Shape& shape, const Schedule& unlimited);

}  // namespace hopacsota::sim
