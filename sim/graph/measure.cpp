#include "sim/graph/measure.h"

#include <algorithm>
#include <map>

#include "os/stopwatch.h"
#include "policies/policies.h"
#include "sched/execute.h"
#include "sim/bench/medians.h"

namespace hopacsota::sim {
namespace {

/// The milliseconds of each round, by phase. The whole build's name is empty.
using Times = std::map<std::string, std::vector<double>>;

void time_once(Times& times, const sched::Workload& workload, std::size_t workers) {
  const os::Stopwatch stopwatch;
  std::vector<sched::PhaseTime> phases = sched::execute(workload, policies::tbb(workers)).statistics.phases;
  phases.push_back({"", stopwatch.seconds() * 1000});
  for (const auto& [phase, milliseconds] : phases) times[phase].push_back(milliseconds);
}

/// A phase that runs several times is several stages.
double predicted_speedup(const Study& study, const Prediction& prediction, const std::string& phase) {
  Cost work = 0;
  Cost time = 0;
  for (std::size_t stage = 0; stage < study.stages.size(); ++stage) {
    if (!phase.empty() && study.stages[stage].name != phase) continue;
    work += study.stages[stage].work;
    time += prediction.stage_lengths[stage];
  }
  return speedup(work, time);
}

/// By the number of workers.
using Rounds = std::map<std::size_t, Times>;

Rounds time_rounds(const sched::Workload& workload, const Study& study, std::size_t cores, std::size_t repeat) {
  Rounds rounds = {{1, {}}};
  for (const Prediction& prediction : study.schedules) {
    if (prediction.workers <= cores) rounds[prediction.workers];
  }
  for (std::size_t round = 0; round < repeat; ++round) {
    for (auto& [workers, times] : rounds) time_once(times, workload, workers);
  }
  return rounds;
}

std::vector<Measurement> measurements_in(Rounds& rounds, const Study& study, bool is_whole_build) {
  std::vector<std::string> phases;
  for (const StageTotals& stage : study.stages) {
    if (rounds[1].contains(stage.name) && std::ranges::count(phases, stage.name) == 0) phases.push_back(stage.name);
  }
  if (is_whole_build || study.unit == time_unit) phases.emplace_back();

  std::vector<Measurement> measurements;
  for (const Prediction& prediction : study.schedules) {
    if (!rounds.contains(prediction.workers)) continue;
    for (const std::string& phase : phases) {
      const std::vector<double>& times = rounds[prediction.workers][phase];
      measurements.push_back({prediction.workers, phase, median_of(times), predicted_speedup(study, prediction, phase),
                              median_ratio(rounds[1][phase], times)});
    }
  }
  return measurements;
}

}  // namespace

std::vector<Measurement> measure(const sched::Workload& workload, const Study& study, std::size_t cores,
                                 std::size_t repeat) {
  Rounds rounds = time_rounds(workload, study, cores, repeat);
  return measurements_in(rounds, study, false);
}

void add_measurements(const sched::Workload& workload, Study& study, std::size_t cores, std::size_t repeat) {
  Rounds rounds = time_rounds(workload, study, cores, repeat);
  study.measurements = measurements_in(rounds, study, false);
  if (study.whole_build) study.whole_build->measurements = measurements_in(rounds, *study.whole_build, true);
}

}  // namespace hopacsota::sim
