#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "cli/sweep_flags.h"
#include "cli/terminal.h"
#include "cli/version.h"
#include "driver/gate/check.h"
#include "driver/programs.h"
#include "reports/gate.h"
#include "reports/live/gate_progress.h"

namespace hopacsota::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.read(
        {"--only", "PATTERN", "Take only the programs with this name, in which * matches anything; may be repeated"},
        [this](const std::string& value) { patterns_.push_back(value); });
    flags.toggle("--native", "Compile and run the C residual of each row that has an exit_code",
                 request_.demands.is_native);
    flags.toggle("--allow-errors",
                 "Pass a program that fails to build alike everywhere, unless its row expects otherwise",
                 request_.demands.allows_errors);
    flags.text({"--json", "FILE", "Write the results as JSON"}, json_);
    flags.text({"--junit", "FILE", "Write the results as JUnit XML"}, junit_);
    flags.toggle("--merge", "Build nothing: the arguments are the JSON reports of a sweep's shards", merges_);
    flags.toggle("--list-faults", "List the defects that --inject knows", lists_faults_);
    declare_exploration(flags, request_.exploration);
    declare_sweep(flags, request_.plan);
    declare_selection(flags, "Modules that hold `main`", selection_);
  }

  ExitCode run() override {
    if (lists_faults_) {
      for (const sim::Fault& fault : sim::faults())
        os::write_file("-", fmt::format("{:<28} {}\n", fault.name, fault.summary));
      return ExitCode::fine;
    }
    selection_.require_safe({{"--json", json_}, {"--junit", junit_}});
    const sim::GateResult result = merges_ ? driver::merge_reports(selection_.entries) : sweep();
    if (os::is_standard_output(json_) || os::is_standard_output(junit_)) {
      os::write_error_stream(reports::gate_text(result));
    } else {
      os::write_file("-", reports::gate_text(result));
    }
    if (!json_.empty()) os::write_file(json_, reports::gate_json(result));
    if (!junit_.empty()) os::write_file(junit_, reports::gate_junit(result));
    return exit_code_of(result);
  }

 private:
  sim::GateResult sweep() const {
    std::vector<driver::Program> named = selection_.programs();
    if (named.empty()) throw UsageError("name an ENTRY, or a suite with --suite");
    const driver::Check check(driver::only(std::move(named), patterns_), request_, selection_.settings);
    defer_interrupts();
    reports::GateProgress progress(check.programs());
    std::optional<reports::LiveDisplay> display;
    if (os::is_terminal(os::Stream::error)) display.emplace(error_screen(), [&] { return progress.lines(); });
    sim::GateResult result = check.run(is_interrupted, [&](const sim::Progress& now) { progress.update(now); });
    result.commit = commit();
    return result;
  }

  static ExitCode exit_code_of(const sim::GateResult& result) {
    for (const sim::Verdict& program : result.programs) {
      if (std::ranges::count(program.failures, sim::Failure::Cause::internal_error, &sim::Failure::cause) > 0) {
        return ExitCode::internal_error;
      }
    }
    return result.passed() ? ExitCode::fine : ExitCode::failed;
  }

  driver::Selection selection_;
  driver::CheckRequest request_;
  std::vector<std::string> patterns_;
  std::string json_;
  std::string junit_;
  bool merges_ = false;
  bool lists_faults_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace hopacsota::cli
