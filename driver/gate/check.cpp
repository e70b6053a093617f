#include "driver/gate/check.h"

#include <fmt/core.h>
#include "reports/gate.h"

namespace hopacsota::driver {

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
