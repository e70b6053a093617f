#include "driver/gate/check.h"

#include <fmt/core.h>
#include "reports/gate.h"

namespace hopacsota::driver {
namespace {

/// If only real threads have failed, there is no seed to repeat it with, but `threads` can look for one.
void suggest_seeded_threads(sim::Verdict& verdict) {
  const auto is_seedless = [](const sim::Failure& failure) {
    return failure.cause == sim::Failure::Cause::differs && !parse_policy(failure.policy).is_repeatable();
  };
  if (!std::ranges::all_of(verdict.failures, is_seedless)) return;
  for (sim::Failure& failure : verdict.failures) {
    failure.detail += fmt::format(
        "to find a seed for it, best on a build with -fsanitize=thread:\n  {} threads --expect-exit 0 "
        "--compare-exit-only -- {} -j 1\n",
        own_command(), failure.reproduce.substr(0, failure.reproduce.rfind(" --repeat ")));
  }
}

}  // namespace

Check::Check(std::vector<Program> chosen, const CheckRequest& request, const Settings& settings)
    : chosen_(std::move(chosen)), request_(request), outcomes_(chosen_.size()) {
  programs_.reserve(chosen_.size());
  for (const Program& program : chosen_)
    programs_.push_back(gate_program(program, request.exploration, request.demands, settings));
  for (std::size_t index = 0; request.demands.accepts && index < chosen_.size(); ++index) {
    programs_[index].judge = [this, index, judge = programs_[index].judge](const sched::Outcome& outcome) {
      return judge(outcomes_[index].emplace(outcome));
    };
  }
}

sim::GateResult Check::run(std::function<bool()> is_interrupted,
                           const std::function<void(const sim::Progress&)>& watch) {
  std::optional<OutcomeFolder> folder;
  if (!request_.outcomes_folder.empty()) folder.emplace(request_.outcomes_folder);
  const sim::Fault* fault = request_.exploration.fault;
  sim::Sweep sweep = request_.plan.sweep(fault != nullptr);
  sweep.is_interrupted = std::move(is_interrupted);
  sweep.tabulates_policies = request_.tabulates_policies;
  sim::GateResult result = sim::run_gate(programs_, sweep, watch);
  if (fault != nullptr) result.fault = fault->name;
  for (sim::Verdict& verdict : result.programs) suggest_seeded_threads(verdict);
  result.sweep = request_.plan.description() + request_.exploration.shell_flags() + request_.demands.shell_flags();
  for (std::size_t index = 0; index < chosen_.size(); ++index) {
    result.programs[index].settings = named_settings(chosen_[index].options);
    if (!result.passed(result.programs[index])) outcomes_[index].reset();
  }
  if (folder) save_outcomes(result, *folder);
  return result;
}

void Check::save_outcomes(const sim::GateResult& result, OutcomeFolder& folder) const {
  for (std::size_t index = 0; index < chosen_.size(); ++index) {
    folder.begin(chosen_[index]);
    for (const sim::Failure& failure : result.programs[index].failures) {
      const bool is_of_two_runs = failure.cause == sim::Failure::Cause::unrepeatable;
      for (const auto& [side, outcome] : failure.sides)
        folder.save(is_of_two_runs ? failure.policy + ' ' + side : side, *outcome);
      if (failure.cause == sim::Failure::Cause::unexpected) folder.save_expected();
    }
  }
}

sim::GateResult merge_reports(const std::vector<std::string>& paths) {
  std::vector<sim::GateResult> shards;
  std::string subject;
  try {
    for (const std::string& path : paths) {
      subject = "read " + path;
      shards.push_back(reports::read_gate_json(os::read_file(path)));
    }
    subject = "merge the reports";
    return sim::merge_shards(std::move(shards));
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("cannot {}: {}", subject, error.what()));
  }
}

}  // namespace hopacsota::driver
