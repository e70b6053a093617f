#include "driver/gate/check.h"

#include <deque>

namespace hopacsota::driver {

Checked check_programs(const CheckRequest& request, const tool::Check& check) {
  const auto& [selection, patterns, exploration, demands] = request;
  std::optional<Acceptance> acceptance;
  if (demands.accepts) acceptance.emplace(selection);
  const std::vector<Program> chosen = only(acceptance ? acceptance->programs() : selection.programs(), patterns);
  if (chosen.empty()) throw UsageError("name an ENTRY or a folder, or a suite with --suite");

  std::vector<tool::CheckedProgram> programs;
  std::vector<std::optional<sched::Outcome>> outcomes(chosen.size());
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    auto& judge =
        programs.emplace_back(gate_program(chosen[index], exploration, demands, selection.settings)).gate.judge;
    if (!acceptance) continue;
    judge = [&kept = outcomes[index], judge](const sched::Outcome& outcome) { return judge(kept.emplace(outcome)); };
  }
  // After one wrong hint a build starts again under `inline`, which would hide whatever its schedule does.
  std::deque<Program> unhinted;
  for (const Program& program : chosen) {
    if (program.options.hints_file.empty()) continue;
    unhinted.emplace_back(program).options.hints_file.clear();
    sim::Program& gate =
        programs.emplace_back(gate_program(unhinted.back(), exploration, demands, selection.settings)).gate;
    gate.name += ", no hints";
    gate.judge = nullptr;
  }
  const std::string fault(exploration.fault != nullptr ? exploration.fault->name : "");
  Checked checked{check.sweep(programs, {own_command(), fault, exploration.shell_flags() + demands.shell_flags()}), {}};
  if (!acceptance) return checked;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    if (!checked.result.passed(checked.result.programs[index])) outcomes[index].reset();
  }
  checked.accepted = acceptance->accept(chosen, outcomes);
  return checked;
}

}  // namespace hopacsota::driver
