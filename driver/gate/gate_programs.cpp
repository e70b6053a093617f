#include "driver/gate/gate_programs.h"

#include <fmt/core.h>

#include <memory>

#include "driver/dialect_hint.h"
#include "driver/gate/native.h"
#include "sim/explore/difference.h"

namespace hopacsota::driver {
namespace {

bool may_fail(const sim::Case& row, const Demands& demands) {
  return demands.accepts || (row.status.empty() ? demands.allows_errors || !row.error_at.empty() : row.status != "ok");
}

std::optional<std::string> unmet_row(const Program& program, const Demands& demands, const sched::Outcome& outcome) {
  const sim::Case& row = program.row;
  std::optional<std::string> complaint;
  if (outcome.status != "ok" && row.status.empty() && !may_fail(row, demands)) {
    constexpr std::size_t most_lines = 40;
    complaint = fmt::format(
        "it does not build: {}\n{}if it is meant to fail, give its row that `status`, or use --allow-errors\n",
        outcome.status, sim::excerpt(outcome.diagnostics, "| ", most_lines));
  } else {
    complaint = sim::unmet_expectation(row, outcome);
  }
  if (complaint && outcome.status != row.status) *complaint += dialect_hint(program.options, outcome.status);
  return complaint;
}

std::optional<std::string> judge(const Program& program, const Demands& demands, const sched::Outcome& outcome) {
  const sim::Case& row = program.row;
  std::optional<std::string> complaint = demands.accepts ? std::nullopt : unmet_row(program, demands, outcome);
  if (complaint || !demands.is_native || !row.exit_code) return complaint;
  core::BuildOptions options = program.options;
  const bool is_c = std::exchange(options.backend, core::Backend::c) == core::Backend::c;
  try {
    return unmet_exit_code(row, is_c ? outcome : sched::execute(workload_for(options), {}).outcome);
  } catch (const os::Error& error) {
    throw UsageError(fmt::format("--native: {}", error.what()));
  }
}

sched::Outcome expected_of(const sim::Case& row) {
  const auto text_of = [](const std::string& cell) {
    return cell.starts_with("sha256:") ? cell + '\n' : os::try_read_file(cell).text;
  };
  return {row.status.empty() ? "ok" : row.status, text_of(row.expected), text_of(row.prints.value_or("")), {}};
}

}  // namespace

std::string residual_file(const Program& program) {
  return fmt::format("residual{}", row_of(program.options.backend).extensions[0]);
}

std::string Demands::shell_flags() const {
  return std::string(is_native ? " --native" : "") + (allows_errors ? " --allow-errors" : "");
}

tool::CheckedProgram gate_program(const Program& program, const Exploration& exploration, const Demands& demands,
                                  const Settings& settings) {
  const sim::Case& row = program.row;
  const auto inputs = std::make_shared<std::string>();
  const auto prepare = [&, inputs] {
    Exploration::Prepared prepared = exploration.prepare(program.options);
    *inputs = std::move(prepared.inputs);
    return std::move(prepared.subject);
  };
  const auto reproduce = [&](const sim::Failure& failure) {
    const std::string policy = tool::policies_to_repeat(failure);
    if (failure.cause != sim::Failure::Cause::unexpected || row.suite.empty()) {
      return exploration.check_command(program.options, policy, may_fail(row, demands)) + tool::repeat_flag(failure);
    }
    return fmt::format("{} check --suite {} --only {} --policies {}{}{}{}", own_command(), shell_word(row.suite),
                       shell_word(row.name), policy, settings.shell_flags(), exploration.shell_flags(),
                       demands.shell_flags());
  };
  sim::Program gate{row.name,  prepare,
                    row.entry, [&](const sched::Outcome& outcome) { return judge(program, demands, outcome); },
                    reproduce, [&, inputs] { return std::exchange(*inputs, {}) + sim::expectations_of(row); }};
  return {std::move(gate), named_settings(program.options), residual_file(program), [&] { return expected_of(row); }};
}

}  // namespace hopacsota::driver
