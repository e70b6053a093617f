#pragma once

#include "tool/flags.h"
#include "tool/sweep_plan.h"

namespace hopacsota::tool {

/// The flags of `check` that say which runs to make.
void declare_sweep(Flags& flags, SweepPlan& plan);
/// Those of them that `threads` has too: the time, the shard and the jobs.
void declare_limits(Flags& group, SweepPlan& plan);
void declare_timeout(Flags& flags, std::optional<double>& seconds);
void declare_outcomes_folder(Flags& flags, std::string& folder);

/// A flag's help, followed by the spellings.
std::string policy_help(std::string_view help);

}  // namespace hopacsota::tool
