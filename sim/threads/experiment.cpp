#include "sim/threads/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/explore/difference.h"

namespace hopacsota::sim {
namespace {

using threads::Points;
using threads::Strategy;

std::optional<ThreadFault> fault_by_itself(const Observation& run) {
  if (run.summary.ending == threads::Ending::deadlock) return ThreadFault::deadlock;
  if (run.summary.ending == threads::Ending::livelock) return ThreadFault::livelock;
  // A shell reports its child's death as an exit code.
  return run.exit.signal != 0 || run.summary.crash_signal != 0 ? std::optional(ThreadFault::crash) : std::nullopt;
}

}  // namespace

Experiment::Experiment(ThreadedCommand command, Standard standard)
    : runner_(std::move(command)),
      standard_(standard),
      canonical_(run({})),
      first_census_(std::array{&std::as_const(canonical_)}) {
  for (std::size_t index = 0; index < canonical_.files.size(); ++index) {
    if (!canonical_.files[index] && !fault_by_itself(canonical_))
      throw os::Error(fmt::format("--compare: the command did not write {}", runner_.command().compared_files[index]));
  }
}

const Observation& Experiment::census_run(std::uint64_t number) const {
  const std::lock_guard lock(mutex_);
  std::optional<Observation>& known = census_runs_.at(number - 1);
  if (!known) known = run(ThreadSchedule::census(number));
  return *known;
}

const Census& Experiment::census() const {
  const std::lock_guard lock(mutex_);
  if (!census_) census_.emplace(std::array{&canonical_, &census_run(1), &census_run(2)});
  return *census_;
}

RunOrder Experiment::order_for(const ThreadSchedule& schedule, Detail detail) const {
  RunOrder order{.departures = schedule.departures};
  threads::Request& request = order.request;
  request = {.strategy = schedule.strategy,
             .points = Points::none,
             .takes_census = schedule.is_census || schedule.strategy == Strategy::canonical,
             .is_detailed = detail != Detail::none,
             .lists_options = detail == Detail::options,
             .is_alone = false,
             .cores = runner_.command().cores,
             .seed = schedule.seed,
             .most_steps = standard_.most_steps.value_or(Standard::usual_most_steps),
             .usual_decisions = 0,
             .held_site = schedule.held_site,
             .free_arrivals = schedule.free_arrivals};
  if (schedule.strategy == Strategy::canonical) return order;

  if (!standard_.most_steps && canonical_.summary.ending != threads::Ending::livelock)
    request.most_steps = std::max<std::uint64_t>(5'000'000, 100 * canonical_.steps);
  const bool is_seeded =
      schedule.strategy != Strategy::depart && (schedule.strategy != Strategy::hold || schedule.seed != 0);
  // What the census took for private may be shared under another schedule. A small program can afford to doubt it.
  constexpr std::uint64_t small_program = 20'000;
  if (schedule.is_census || (is_seeded && schedule.seed % 5 == 4 && canonical_.steps < small_program)) {
    request.points = Points::all;
    request.usual_decisions = canonical_.steps;
  } else if (is_seeded || detail == Detail::options) {
    request.points = Points::shared;
    request.usual_decisions = census().decisions;
    order.private_sites = census().private_sites;
  }
  return order;
}

Observation Experiment::first_run(const ThreadSchedule& schedule) const {
  if (schedule.strategy == Strategy::canonical) return canonical_;
  return schedule.is_census ? census_run(schedule.seed) : run(schedule);
}

Observation Experiment::run(const ThreadSchedule& schedule, Detail detail) const {
  return runner_.run(order_for(schedule, detail));
}

void Experiment::become(const ThreadSchedule& schedule) const { runner_.become(order_for(schedule, Detail::none)); }

std::optional<ThreadFault> Experiment::fault_in(const Observation& run) const {
  if (const std::optional<ThreadFault> fault = fault_by_itself(run)) return fault;
  return difference_in(run, {}).empty() ? std::nullopt : std::optional(ThreadFault::differs);
}

std::string Experiment::difference_in(const Observation& run, std::string_view name) const {
  if (standard_.exit_code && run.exit.code != standard_.exit_code)
    return fmt::format("it exited with {}, and {} is expected\n", run.exit.code, *standard_.exit_code);
  // A run that did not end well is nothing to compare with.
  if (fault_by_itself(canonical_) || canonical_.exit.code != standard_.exit_code.value_or(canonical_.exit.code))
    return {};
  if (run.exit.code != canonical_.exit.code)
    return fmt::format("it exited with {}, and with {} under the canonical schedule\n", run.exit.code,
                       canonical_.exit.code);
  if (standard_.compares_output && run.output != canonical_.output)
    return first_difference("standard output", {"canonical", canonical_.output}, {name, run.output});
  for (std::size_t index = 0; index < run.files.size(); ++index) {
    const std::string& path = runner_.command().compared_files[index];
    if (!run.files[index]) return fmt::format("it did not write {}\n", path);
    if (run.files[index] != canonical_.files[index])
      return first_difference("file " + path, {"canonical", canonical_.files[index].value()},
                              {name, *run.files[index]});
  }
  return {};
}

}  // namespace hopacsota::sim
