#include "driver/workloads.h"

#include <fmt/core.h>

#include "core/pipeline/rebuild.h"
#include "driver/hints_file.h"
#include "sched/execute.h"

namespace hopacsota::driver {

sched::Workload workload_for(core::BuildOptions options) {
  return [options = with_hints(std::move(options))](sched::Engine& engine) { return core::build(engine, options); };
}

Exploration::Prepared Exploration::prepare(const core::BuildOptions& given) const {
  const core::BuildOptions options = with_hints(given);
  std::shared_ptr<const core::Analysis> analysis;
  const sched::Workload analyze = [&](sched::Engine& engine) {
    analysis = core::analyze(engine, options);
    return sched::Outcome{};
  };
  sched::execute(analyze, {});
  const core::Defect defect =
      fault != nullptr && fault->name == sim::name_order_fault ? core::Defect::name_order : core::Defect::none;
  sched::Workload workload;
  if (explores_front_end) {
    workload = [options, defect](sched::Engine& engine) {
      return core::compile(engine, *core::analyze(engine, options), options, defect);
    };
  } else {
    workload = [analysis, options, defect](sched::Engine& engine) {
      return core::recompile(engine, *analysis, options, defect);
    };
  }
  return {sim::with_fault(workload, fault), core::inputs_of(*analysis, options), workload};
}

std::string Exploration::shell_flags() const {
  return (fault != nullptr ? fmt::format(" --inject {}", fault->name) : "") +
         (explores_front_end ? " --front-end" : "");
}

std::string Exploration::check_command(const core::BuildOptions& options, std::string_view policy,
                                       bool allows_errors) const {
  return fmt::format("{} check {} --policies {}{}{}", own_command(), shell_arguments(options), shell_word(policy),
                     shell_flags(), allows_errors ? " --allow-errors" : "");
}

}  // namespace hopacsota::driver
