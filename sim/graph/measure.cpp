#include "sim/graph/measure.h"

#include <algorithm>
#include <chrono>
#include <map>

#include "policies/policies.h"
#include "sched/execute.h"

namespace hopacsota::sim {
namespace {

/// Milliseconds by phase. The whole build's name is empty.
using Times = std::map<std::string, double>;

void keep_fastest(Times& fastest, const sched::Workload& workload, std::size_t workers) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<sched::PhaseTime> phases = sched::execute(workload, policies::tbb(workers)).statistics.phases;
  phases.push_back({"", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()});
  for (const auto& [phase, milliseconds] : phases) {
    double& least = fastest.try_emplace(phase, milliseconds).first->second;
    least = std::min(least, milliseconds);
  }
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

}  // namespace

std::vector<Measurement> measure(const sched::Workload& workload, const Study& study, std::size_t cores,
                                 std::size_t repeat) {
  std::map<std::size_t, Times> fastest = {{1, {}}};
  for (const Prediction& prediction : study.schedules) {
    if (prediction.workers <= cores) fastest[prediction.workers];
  }
  for (std::size_t round = 0; round < repeat; ++round) {
    for (auto& [workers, times] : fastest) keep_fastest(times, workload, workers);
  }

  std::vector<std::string> phases;
  for (const StageTotals& stage : study.stages) {
    if (fastest[1].contains(stage.name) && std::ranges::count(phases, stage.name) == 0) phases.push_back(stage.name);
  }
  if (study.unit == time_unit) phases.emplace_back();

  std::vector<Measurement> measurements;
  for (const Prediction& prediction : study.schedules) {
    if (prediction.workers > cores) continue;
    for (const std::string& phase : phases) {
      const double milliseconds = fastest[prediction.workers][phase];
      measurements.push_back({prediction.workers, phase, milliseconds, predicted_speedup(study, prediction, phase),
                              fastest[1][phase] / milliseconds});
    }
  }
  return measurements;
}

}  // namespace hopacsota::sim
