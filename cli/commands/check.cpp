#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/exploration.h"
#include "cli/gate_programs.h"
#include "cli/programs.h"
#include "cli/sweep_flags.h"
#include "cli/terminal.h"
#include "cli/version.h"
#include "reports/gate.h"
#include "reports/gate_progress.h"
#include "sim/explore/gate.h"

namespace hopacsota::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.read(
        {"--only", "PATTERN", "Take only the programs with this name, in which * matches anything; may be repeated"},
        [this](const std::string& value) { patterns_.push_back(value); });
    flags.toggle("--native", "Compile and run the C residual of each row that has an exit_code", demands_.is_native);
    flags.toggle("--allow-errors",
                 "Pass a program that fails to build alike everywhere, unless its row expects otherwise",
                 demands_.allows_errors);
    flags.text({"--json", "FILE", "Write the results as JSON"}, json_);
    flags.text({"--junit", "FILE", "Write the results as JUnit XML"}, junit_);
    flags.toggle("--merge", "Build nothing: the arguments are the JSON reports of a sweep's shards", merges_);
    flags.toggle("--list-faults", "List the defects that --inject knows", lists_faults_);
    exploration_.declare(flags);
    sweep_.declare(flags);
    programs_.declare(flags, "Modules that hold `main`");
  }

  ExitCode run() override {
    if (lists_faults_) {
      for (const sim::Fault& fault : sim::faults())
        write_file("-", fmt::format("{:<28} {}\n", fault.name, fault.summary));
      return ExitCode::fine;
    }
    programs_.require_safe({{"--json", json_}, {"--junit", junit_}});
    const sim::GateResult result = merges_ ? merged_reports() : sweep(chosen_programs());
    if (json_ == "-" || junit_ == "-") {
      write_error_stream(reports::gate_text(result));
    } else {
      write_file("-", reports::gate_text(result));
    }
    if (!json_.empty()) write_file(json_, reports::gate_json(result));
    if (!junit_.empty()) write_file(junit_, reports::gate_junit(result));
    pass_on_interrupt();
    return exit_code_of(result);
  }

 private:
  std::vector<Program> chosen_programs() const {
    std::vector<Program> all = programs_.programs();
    if (all.empty()) throw UsageError("name an ENTRY, or a suite with --suite");
    const auto matches = [](const std::string& pattern, const Program& program) {
      const std::string& name = program.row.name;
      return name == pattern || name.starts_with(pattern + ", ") || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    for (const std::string& pattern : patterns_) {
      if (std::ranges::none_of(all, [&](const Program& program) { return matches(pattern, program); })) {
        throw UsageError(
            fmt::format("--only: no program's name matches `{}`; the first is `{}`", pattern, all[0].row.name));
      }
    }
    std::erase_if(all, [&](const Program& program) {
      return !patterns_.empty() &&
             std::ranges::none_of(patterns_, [&](const auto& one) { return matches(one, program); });
    });
    for (const Program& program : all) sim::require_files(program.row);
    return all;
  }

  sim::GateResult sweep(const std::vector<Program>& chosen) const {
    std::vector<sim::Program> programs;
    programs.reserve(chosen.size());
    for (const Program& program : chosen) {
      programs.push_back(gate_program(program, exploration_, demands_, programs_.settings()));
    }
    sim::Sweep sweep = sweep_.sweep(exploration_.fault());
    sweep.is_interrupted = is_interrupted;
    defer_interrupts();
    reports::GateProgress progress(programs);
    std::optional<reports::LiveDisplay> display;
    if (is_terminal(Stream::error)) display.emplace(error_screen(), [&] { return progress.lines(); });
    sim::GateResult result = sim::run_gate(programs, sweep, [&](const sim::Progress& now) { progress.update(now); });
    result.commit = commit();
    result.sweep = sweep_.description() + exploration_.shell_flags() + demands_.shell_flags();
    return result;
  }

  sim::GateResult merged_reports() const {
    std::vector<sim::GateResult> shards;
    std::string subject;
    try {
      for (const std::string& path : programs_.entries()) {
        subject = "read " + path;
        shards.push_back(reports::read_gate_json(read_file(path)));
      }
      subject = "merge the reports";
      return sim::merge_shards(std::move(shards));
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("cannot {}: {}", subject, error.what()));
    }
  }

  static ExitCode exit_code_of(const sim::GateResult& result) {
    for (const sim::Verdict& program : result.programs) {
      if (std::ranges::count(program.failures, sim::Failure::Cause::internal_error, &sim::Failure::cause) > 0) {
        return ExitCode::internal_error;
      }
    }
    return result.passed() ? ExitCode::fine : ExitCode::failed;
  }

  ProgramFlags programs_;
  SweepFlags sweep_;
  Exploration exploration_;
  std::vector<std::string> patterns_;
  std::string json_;
  std::string junit_;
  Demands demands_;
  bool merges_ = false;
  bool lists_faults_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace hopacsota::cli
