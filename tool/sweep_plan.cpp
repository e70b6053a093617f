#include "tool/sweep_plan.h"

#include <fmt/core.h>
#include <algorithm>

#include "policies/policies.h"
#include "tool/values.h"

namespace hopacsota::tool {
namespace {

void require_count(std::string_view field, std::uint64_t count, std::uint64_t least, std::uint64_t most) {
  if (count < least || count > most)
    throw UsageError(fmt::format("the plan's `{}` is {}, and must be from {} to {}", field, count, least, most));
}

void require_time(std::string_view field, std::optional<double> seconds) {
  if (seconds && !(*seconds > 0))
    throw UsageError(fmt::format("the plan's `{}` is {}, and must be above 0", field, *seconds));
}

}  // namespace

void SweepPlan::require_sense() const {
  for (const sched::Policy& policy : policies) {
    const bool is_whole = policy.mode == sched::Policy::Mode::recursion || policy.make_scheduler;
    if (!is_whole || policy.workers < 1 || policy.workers > policies::most_workers) {
      throw UsageError(fmt::format("the plan's `policies` has `{}`, which needs a scheduler and from 1 to {} workers",
                                   policy.spelling, policies::most_workers));
    }
  }
  require_count("seed_count", seed_count.value_or(0), 0, most_runs);
  require_count("repeat", repeat, 1, most_runs);
  require_count("bounds.most_schedules", bounds.most_schedules, 1, UINT64_MAX);
  require_time("seconds", seconds);
  require_count("shard.count", shard.count, 1, most_shards);
  require_count("shard.number", shard.number, 1, shard.count);
  require_count("jobs", jobs, 0, policies::most_workers);
  require_time("timeout", timeout);
}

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
