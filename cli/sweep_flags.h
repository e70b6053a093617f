#pragma once

#include "cli/flags.h"
#include "driver/gate/sweep_plan.h"

namespace hopacsota::cli {

/// The flags of `check` that say which runs to make.
void declare_sweep(Flags& flags, driver::SweepPlan& plan);
/// Those of them that `threads` has too: the time, the shard and the jobs.
void declare_limits(Flags& group, driver::SweepPlan& plan);

/// A time in seconds, or a number with `s`, `m` or `h` after it. Throws `UsageError`.
double parse_seconds(std::string_view text);

}  // namespace hopacsota::cli
