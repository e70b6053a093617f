#include "tool/shared_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "policies/parse.h"
#include "policies/policies.h"

namespace hopacsota::tool {
namespace {

sim::Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw UsageError(fmt::format("`{}` is not K/N, such as 1/4", text));
  const std::uint64_t count = parse_count(text.substr(slash + 1), 1, most_shards);
  return {parse_count(text.substr(0, slash), 1, count), count};
}

}  // namespace

void declare_sweep(Flags& flags, SweepPlan& plan) {
  Flags group = flags.group("Which runs to make");
  group.read(
      {"--policies", "LIST", policy_help("Only these, with commas between them")},
      [&plan](const std::string& list) { std::ranges::move(parse_policies(list), std::back_inserter(plan.policies)); });
  group.read({"--seeds", "N",
              fmt::format("Seeds for each of random, sim and pct (default: {}; with --time-budget, no end)",
                          sim::Seeds{}.count)},
             [&plan](const std::string& value) { plan.seed_count = parse_count(value, 0, most_runs); });
  group.read({"--first-seed", "SEED", "Where the seeds begin (default: 0)"},
             [&plan](const std::string& value) { plan.first_seed = parse_count(value); });
  group.number({"--repeat", "N", "Runs under each tbb policy, or under each of --policies"}, plan.repeat, 1, most_runs);
  group.toggle("--exhaustive", "Try every schedule within the two bounds below, instead of the usual policies",
               plan.is_exhaustive);
  group.number({"--preemptions", "N", "The most in a schedule of --exhaustive"}, plan.bounds.preemptions);
  group.number({"--max-schedules", "N", "The most that --exhaustive tries on a program"}, plan.bounds.most_schedules,
               1);
  declare_limits(group, plan);
  declare_timeout(group, plan.timeout);
}

void declare_limits(Flags& group, SweepPlan& plan) {
  group.read({"--time-budget", "TIME", "Start no run after this long: 90, 30s, 10m or 2h"},
             [&plan](const std::string& value) { plan.seconds = parse_seconds(value); });
  group.read({"--shard", "K/N", "Make only the Kth of N equal parts of the runs, from 1"},
             [&plan](const std::string& value) { plan.shard = parse_shard(value); });
  group.read({"-j,--jobs", "N", "Runs at a time (default: one for each core)"},
             [&plan](const std::string& value) { plan.jobs = parse_count(value, 1, policies::most_workers); });
}

void declare_timeout(Flags& flags, std::optional<double>& seconds) {
  flags.read(
      {"--timeout", "TIME",
       "A build that takes this long has hung (default: 10m under inline; then 1m, or 100 times what that took)"},
      [&seconds](const std::string& value) { seconds = parse_seconds(value); });
}

void declare_outcomes_folder(Flags& flags, std::string& folder) {
  flags.text({"--save-outcomes", "FOLDER", "Keep both sides of each difference there"}, folder);
}

std::string policy_help(std::string_view help) { return fmt::format("{}: {}", help, policies::accepted_spellings); }

}  // namespace hopacsota::tool
