#include "driver/study/contenders.h"

#include <fmt/format.h>

#include <filesystem>

#include "driver/hints_file.h"
#include "driver/workloads.h"
#include "os/files.h"
#include "os/process.h"
#include "os/stopwatch.h"
#include "reports/statistics.h"
#include "sched/execute.h"

namespace hopacsota::driver {
namespace {

using sim::Attempt;
using sim::Ending;

double seconds_of(const std::string& phase, const std::vector<sched::PhaseTime>& phases) {
  std::vector<std::string_view> names;
  names.reserve(phases.size());
  for (const sched::PhaseTime& time : phases) names.push_back(time.phase);
  try {
    return phases[parse_choice(phase, names)].milliseconds / 1000;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--phase: {}", error.what()));
  }
}

Attempt failure(std::string_view cause, std::string_view errors) {
  const std::string_view first_line = errors.substr(0, errors.find('\n'));
  return {Ending::failed, 0, 0, fmt::format("{}{}{}", cause, first_line.empty() ? "" : ": ", first_line)};
}

/// The shell's own braces are left alone, and so is a placeholder inside a value.
std::string filled_in(std::string_view pattern, const std::vector<Setting>& values) {
  std::string text;
  while (!pattern.empty()) {
    const auto found =
        std::ranges::find_if(values, [&](const Setting& value) { return pattern.starts_with('{' + value.name + '}'); });
    text += found == values.end() ? std::string(1, pattern[0]) : shell_word(found->value);
    pattern.remove_prefix(found == values.end() ? 1 : found->name.size() + 2);
  }
  return text;
}

}  // namespace

sim::Contender Contenders::warm(const core::BuildOptions& options, const sched::Policy& policy) const {
  return [this, workload = workload_for(options), policy]() -> Attempt {
    const os::Stopwatch stopwatch;
    sched::Execution execution = sched::execute(workload, policy);
    const double seconds = stopwatch.seconds();
    if (seconds > timeout_seconds_) return {Ending::timed_out, timeout_seconds_};
    if (execution.outcome.status != "ok") return failure(execution.outcome.status, execution.outcome.diagnostics);
    return {Ending::ok, phase_.empty() ? seconds : seconds_of(phase_, execution.statistics.phases), 0,
            std::move(execution.outcome.output)};
  };
}

sim::Contender Contenders::cold(const core::BuildOptions& options, const std::string& binary,
                                const std::string& policy) const {
  // A build saves its hints, so each gets a fresh copy.
  core::BuildOptions own = options;
  if (!own.hints_file.empty()) own.hints_file = file("hints");
  std::vector<std::string> arguments = arguments_for(own);
  arguments.insert(arguments.begin(), {binary, "build", "--policy", policy, "-o", file("residual")});
  if (!phase_.empty()) arguments.insert(arguments.end(), {"--stats", file("statistics")});
  return [this, arguments, copy = own.hints_file, hints = read_hints(options.hints_file)] {
    if (!copy.empty()) os::write_file(copy, hints);
    Attempt attempt = run(arguments, false);
    if (attempt.ending == Ending::ok && !phase_.empty()) {
      attempt.seconds = seconds_of(phase_, reports::phases_in(os::read_file(file("statistics"))));
    }
    return attempt;
  };
}

sim::Contender Contenders::command(const core::BuildOptions& options, std::string_view pattern) const {
  const bool is_cached = options.chosen_validation() == core::Validation::cached;
  const std::string line = filled_in(pattern, {{"entry", options.entry},
                                               {"output", file("residual")},
                                               {"backend", std::string(row_of(options.backend).spelling)},
                                               {"dialect", std::string(options.dialect->name)},
                                               {"validation", is_cached ? "cached" : "in-place"}});
  const bool prints_residual = pattern.find("{output}") == std::string_view::npos;
  return [this, line, prints_residual] { return run({"/bin/sh", "-c", line}, prints_residual); };
}

Attempt Contenders::run(const std::vector<std::string>& arguments, bool prints_residual) const {
  const std::string residual = file("residual");
  std::filesystem::remove(residual);
  const os::Exit exit =
      os::run_process({arguments, prints_residual ? residual : "/dev/null", file("errors"), timeout_seconds_});
  if (exit.has_timed_out) return {Ending::timed_out, timeout_seconds_};
  if (exit.code != 0) return failure(fmt::format("exit code {}", exit.code), os::read_file(file("errors")));
  if (!std::filesystem::exists(residual)) return failure("it wrote no residual", os::read_file(file("errors")));
  return {Ending::ok, exit.seconds, exit.peak_bytes, os::read_file(residual)};
}

}  // namespace hopacsota::driver
