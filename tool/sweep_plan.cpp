#include "tool/sweep_plan.h"

#include <fmt/core.h>
#include <algorithm>

#include "tool/values.h"

namespace hopacsota::tool {

sim::Seeds SweepPlan::seeds() const {
  return {first_seed.value_or(0), seed_count.value_or(seconds ? most_runs : sim::Seeds{}.count)};
}

sim::Sweep SweepPlan::sweep(bool has_fault) const {
  sim::Sweep sweep{{}, std::nullopt, shard, jobs, seconds};
  sweep.timeout = timeout;
  if (is_exhaustive) sweep.exhaustive = bounds;
  for (const sched::Policy& policy : policies) {
    // The first run of every program is under `inline` anyway.
    const std::uint64_t times = repeat - (policy.mode == sched::Policy::Mode::recursion ? 1 : 0);
    if (times > 0) sweep.series.push_back(sim::repeated(policy, times));
  }
  if (policies.empty() && !is_exhaustive) {
    // A failure on real threads need not come back, and the point of a fault is to be caught repeatably.
    sweep.series = sim::usual_series(seeds(), has_fault ? 0 : repeat);
  } else if (seed_count || first_seed) {
    std::ranges::move(sim::seeded_series(seeds()), std::back_inserter(sweep.series));
  }
  return sweep;
}

std::string SweepPlan::description() const {
  std::string text = fmt::format("--repeat {}", repeat);
  if ((policies.empty() && !is_exhaustive) || seed_count || first_seed) {
    text += fmt::format(" --first-seed {} --seeds {}", seeds().first, seeds().count);
  }
  for (const sched::Policy& policy : policies)
    text += (&policy == policies.data() ? " --policies " : ",") + policy.spelling;
  if (is_exhaustive) {
    text += fmt::format(" --exhaustive --preemptions {} --max-schedules {}", bounds.preemptions, bounds.most_schedules);
  }
  return text;
}

std::string policies_to_repeat(const sim::Failure& failure) {
  return failure.policy == "inline" ? "inline,dfs" : failure.policy;
}

std::uint64_t tries_to_repeat(const sim::Failure& failure) {
  if (!failure.is_oracle_unrepeatable() && parse_policy(failure.policy).is_repeatable()) return 1;
  return std::max<std::uint64_t>(100, 10 * failure.attempt);
}

}  // namespace hopacsota::tool
