#pragma once

#include <string>
#include <string_view>

#include "sched/execute.h"

namespace hopacsota::reports {

/// What `build --stats` writes.
std::string statistics_json(const sched::Execution& execution, const sched::Policy& policy, std::string_view commit);

/// The times in such a file, or none if the text is something else.
std::vector<sched::PhaseTime> phases_in(std::string_view statistics);

}  // namespace hopacsota::reports
