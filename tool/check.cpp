#include "tool/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/gate.h"
#include "tool/outcomes.h"
#include "tool/shared_flags.h"
#include "tool/terminal.h"

namespace hopacsota::tool {
namespace {

/// If only real threads have failed, there is no seed to repeat it with, but `threads` can look for one.
void suggest_seeded_threads(sim::Verdict& verdict, std::string_view hopacsota) {
  const auto is_seedless = [](const sim::Failure& failure) {
    return failure.cause == sim::Failure::Cause::differs && !parse_policy(failure.policy).is_repeatable();
  };
  if (!std::ranges::all_of(verdict.failures, is_seedless)) return;
  for (sim::Failure& failure : verdict.failures) {
    failure.detail += fmt::format(
        "to find a seed for it, best on a build with -fsanitize=thread:\n  {} threads --expect-exit 0 "
        "--compare-exit-only -- {} -j 1\n",
        hopacsota, failure.reproduce.substr(0, failure.reproduce.rfind(" --repeat ")));
  }
}

void save_sides(const CheckedProgram& program, const sim::Verdict& verdict, OutcomeFolder& folder) {
  folder.begin(verdict.name, program.output_file);
  for (const sim::Failure& failure : verdict.failures) {
    const bool is_of_two_runs = failure.cause == sim::Failure::Cause::unrepeatable;
    for (const auto& [side, outcome] : failure.sides)
      folder.save(is_of_two_runs ? failure.policy + ' ' + side : side, *outcome);
    if (failure.cause == sim::Failure::Cause::unexpected && program.expected)
      folder.save("expected", program.expected());
  }
}

}  // namespace

void Check::declare(Flags& flags) {
  flags.toggle("--by-policy", "Show a row for each program and policy, and put it in the JSON", is_by_policy_);
  flags.text({"--csv", "FILE", "Write those rows as CSV"}, csv_);
  declare_outcomes_folder(flags, outcomes_folder_);
  flags.text({"--json", "FILE", "Write the results as JSON"}, json_);
  flags.text({"--junit", "FILE", "Write the results as JUnit XML"}, junit_);
  flags.toggle("--merge", "Build nothing: the arguments are the JSON reports of a sweep's shards", merges_);
  declare_sweep(flags, plan_);
}

sim::GateResult Check::sweep(const std::vector<CheckedProgram>& programs, const Circumstances& circumstances) const {
  std::optional<OutcomeFolder> folder;
  if (!outcomes_folder_.empty()) folder.emplace(outcomes_folder_);
  std::vector<sim::Program> gated;
  gated.reserve(programs.size());
  for (const CheckedProgram& program : programs) gated.push_back(program.gate);
  sim::Sweep sweep = plan_.sweep(!circumstances.fault.empty());
  sweep.is_interrupted = is_interrupted;
  sweep.tabulates_policies = tabulates_policies();

  sim::GateResult result = sim::run_gate(gated, sweep, LiveSweep(gated).watch());
  result.fault = circumstances.fault;
  result.commit = circumstances.commit;
  result.sweep = plan_.description() + circumstances.flags;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    sim::Verdict& verdict = result.programs[index];
    verdict.settings = programs[index].settings;
    suggest_seeded_threads(verdict, circumstances.hopacsota);
    if (folder) save_sides(programs[index], verdict, *folder);
  }
  return result;
}

sim::GateResult Check::merge(const std::vector<std::string>& paths) const {
  if (!outcomes_folder_.empty()) throw UsageError("--merge builds nothing, so it has no outcomes to save");
  const auto lacks_rows = [](const sim::Verdict& program) {
    return program.distinct_schedules > 0 && program.policies.empty();
  };
  std::vector<sim::GateResult> shards;
  std::string subject;
  bool has_all_rows = true;
  try {
    for (const std::string& path : paths) {
      subject = "read " + path;
      shards.push_back(reports::read_gate_json(os::read_file(path)));
      has_all_rows = has_all_rows && std::ranges::none_of(shards.back().programs, lacks_rows);
      if (!has_all_rows && tabulates_policies())
        throw UsageError(fmt::format("{} has no rows of policies; give --by-policy to each shard too", path));
    }
    subject = "merge the reports";
    sim::GateResult result = sim::merge_shards(std::move(shards));
    for (sim::Verdict& program : result.programs) {
      if (!has_all_rows) program.policies.clear();
    }
    return result;
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("cannot {}: {}", subject, error.what()));
  }
}

ExitCode Check::report(const sim::GateResult& result, const std::string& postscript) const {
  print((is_by_policy_ ? reports::policies_text(result) : "") + reports::gate_text(result) + postscript, outputs());
  if (!json_.empty()) os::write_file(json_, reports::gate_json(result));
  if (!junit_.empty()) os::write_file(junit_, reports::gate_junit(result));
  if (!csv_.empty()) os::write_file(csv_, reports::policies_csv(result));
  for (const sim::Verdict& program : result.programs) {
    if (std::ranges::count(program.failures, sim::Failure::Cause::internal_error, &sim::Failure::cause) > 0)
      return ExitCode::internal_error;
  }
  return result.passed() ? ExitCode::fine : ExitCode::failed;
}

std::string repeat_flag(const sim::Failure& failure) {
  const std::uint64_t tries = tries_to_repeat(failure);
  return tries > 1 ? fmt::format(" --repeat {}", tries) : "";
}

}  // namespace hopacsota::tool
