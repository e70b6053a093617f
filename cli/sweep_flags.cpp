#include "cli/sweep_flags.h"

#include <fmt/core.h>

#include "cli/build_settings.h"
#include "policies/policies.h"

namespace hopacsota::cli {
namespace {

/// More than any machine can run, and small enough that adding a count of shards cannot overflow.
constexpr std::uint64_t most_runs = std::uint64_t{1} << 62U;

sim::Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw UsageError(fmt::format("`{}` is not K/N, such as 1/4", text));
  const std::uint64_t count = parse_count(text.substr(slash + 1), 1, UINT32_MAX);
  return {parse_count(text.substr(0, slash), 1, count), count};
}

}  // namespace

void SweepFlags::declare(Flags& flags) {
  Flags group = flags.group("Which runs to make");
  group.read({"--policies", "LIST", policy_help("Only these, with commas between them")},
             [this](const std::string& list) {
               for (const std::string& spelling : parse_list(list)) policies_.push_back(parse_policy(spelling));
             });
  group.read({"--seeds", "N",
              fmt::format("Seeds for each of random, sim and pct (default: {}; with --time-budget, no end)",
                          sim::Seeds{}.count)},
             [this](const std::string& value) { seed_count_ = parse_count(value, 0, most_runs); });
  group.read({"--first-seed", "SEED", "Where the seeds begin (default: 0)"},
             [this](const std::string& value) { first_seed_ = parse_count(value); });
  group.number({"--repeat", "N", "Runs under each tbb policy, or under each of --policies"}, repeat_, 1, most_runs);
  group.toggle("--exhaustive", "Try every schedule within the two bounds below, instead of the usual policies",
               is_exhaustive_);
  group.number({"--preemptions", "N", "The most in a schedule of --exhaustive"}, bounds_.preemptions);
  group.number({"--max-schedules", "N", "The most that --exhaustive tries on a program"}, bounds_.most_schedules, 1);
  group.read({"--time-budget", "TIME", "Start no run after this long: 90, 30s, 10m or 2h"},
             [this](const std::string& value) { seconds_ = parse_seconds(value); });
  group.read({"--shard", "K/N", "Make only the Kth of N equal parts of the runs, from 1"},
             [this](const std::string& value) { shard_ = parse_shard(value); });
  group.read({"-j,--jobs", "N", "Builds at a time (default: one for each core)"},
             [this](const std::string& value) { jobs_ = parse_count(value, 1, policies::most_workers); });
}

sim::Seeds SweepFlags::seeds() const {
  return {first_seed_.value_or(0), seed_count_.value_or(seconds_ ? most_runs : sim::Seeds{}.count)};
}

sim::Sweep SweepFlags::sweep(const sim::Fault* fault) const {
  sim::Sweep sweep{{}, std::nullopt, fault, shard_, jobs_, seconds_};
  if (is_exhaustive_) sweep.exhaustive = bounds_;
  for (const sched::Policy& policy : policies_) {
    // The first run of every program is under `inline` anyway.
    const std::uint64_t times = repeat_ - (policy.mode == sched::Policy::Mode::recursion ? 1 : 0);
    if (times > 0) sweep.series.push_back(sim::repeated(policy, times));
  }
  if (policies_.empty() && !is_exhaustive_) {
    // A failure on real threads need not come back, and the point of a fault is to be caught repeatably.
    sweep.series = sim::usual_series(seeds(), fault != nullptr ? 0 : repeat_);
  } else if (seed_count_ || first_seed_) {
    std::ranges::move(sim::seeded_series(seeds()), std::back_inserter(sweep.series));
  }
  return sweep;
}

std::string SweepFlags::description() const {
  std::string text = fmt::format("--repeat {}", repeat_);
  if ((policies_.empty() && !is_exhaustive_) || seed_count_ || first_seed_) {
    text += fmt::format(" --first-seed {} --seeds {}", seeds().first, seeds().count);
  }
  for (const sched::Policy& policy : policies_)
    text += (&policy == policies_.data() ? " --policies " : ",") + policy.spelling;
  if (is_exhaustive_) {
    text +=
        fmt::format(" --exhaustive --preemptions {} --max-schedules {}", bounds_.preemptions, bounds_.most_schedules);
  }
  return text;
}

double parse_seconds(std::string_view text) {
  const double unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
  try {
    const double seconds = parse_real(text.substr(0, text.size() - (unit > 1 || text.ends_with('s') ? 1 : 0))) * unit;
    if (seconds > 0) return seconds;
  } catch (const UsageError&) {
  }
  throw UsageError(fmt::format("`{}` is not a time above 0, such as 90, 30s, 10m or 2h", text));
}

}  // namespace hopacsota::cli
