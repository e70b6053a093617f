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
    : chosen_(std::move(chosen)), request_(request) {
  programs_.reserve(chosen_.size());
  for (const Program& program : chosen_)
    programs_.push_back(gate_program(program, request.exploration, request.demands, settings));
}

sim::GateResult Check::run(std::function<bool()> is_interrupted,
                           const std::function<void(const sim::Progress&)>& watch) const {
  const sim::Fault* fault = request_.exploration.fault;
  sim::Sweep sweep = request_.plan.sweep(fault != nullptr);
  sweep.is_interrupted = std::move(is_interrupted);
  sim::GateResult result = sim::run_gate(programs_, sweep, watch);
  if (fault != nullptr) result.fault = fault->name;
  for (sim::Verdict& verdict : result.programs) suggest_seeded_threads(verdict);
  result.sweep = request_.plan.description() + request_.exploration.shell_flags() + request_.demands.shell_flags();
  return result;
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
