#pragma once

#include <string>
#include <vector>

#include "sched/cells/cell.h"

namespace hopacsota::sched {

/// Who waits for whom, and where, in a run in which nothing can move. The cursor's chain comes first.
std::string describe_stall(Cell& cursor, const std::vector<Cell*>& cells);

}  // namespace hopacsota::sched
