#include "cli/exploration.h"

#include <fmt/core.h>

#include <cerrno>

#include "core/build/rebuild.h"
#include "sched/execute.h"

namespace hopacsota::cli {

void Exploration::declare(Flags& flags) {
  flags.read({"--inject", "NAME", "Put a known defect into the build; see `check --list-faults`"},
             [this](const std::string& value) {
               std::vector<std::string_view> names;
               for (const sim::Fault& fault : sim::faults()) names.push_back(fault.name);
               fault_ = &sim::faults()[parse_choice(value, names)];
             });
  flags.toggle("--front-end", "Explore parsing and type checking too, instead of running them once",
               explores_front_end_);
}

Exploration::Prepared Exploration::prepare(const core::BuildOptions& options) const {
  std::shared_ptr<const core::Analysis> analysis;
  const sched::Workload analyze = [&](sched::Engine& engine) {
    analysis = core::analyze(engine, options);
    return sched::Outcome{};
  };
  sched::execute(analyze, {});
  const core::Defect defect =
      fault_ != nullptr && fault_->name == sim::name_order_fault ? core::Defect::name_order : core::Defect::none;
  Prepared prepared{nullptr, core::inputs_of(*analysis, options)};
  if (explores_front_end_) {
    prepared.workload = [options, defect](sched::Engine& engine) {
      return core::compile(engine, *core::analyze(engine, options), options, defect);
    };
  } else {
    prepared.workload = [analysis, options, defect](sched::Engine& engine) {
      return core::recompile(engine, *analysis, options, defect);
    };
  }
  return prepared;
}

std::string Exploration::shell_flags() const {
  return (fault_ != nullptr ? fmt::format(" --inject {}", fault_->name) : "") +
         (explores_front_end_ ? " --front-end" : "");
}

std::string Exploration::check_command(const core::BuildOptions& options, std::string_view policy,
                                       bool allows_errors) const {
  return fmt::format("{} check {} --policies {}{}{}", own_command(), shell_arguments(options), shell_word(policy),
                     shell_flags(), allows_errors ? " --allow-errors" : "");
}

std::string own_command() { return shell_word(program_invocation_name); }

}  // namespace hopacsota::cli
