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
    declare_only(flags, patterns_);
    flags.toggle("--accept", "Make the suite and its goldens say what the programs give now, where all policies agree",
                 request_.demands.accepts);
    flags.toggle("--native", "Compile and run the C residual of each row that has an exit_code",
                 request_.demands.is_native);
    flags.toggle("--allow-errors",
                 "Pass a program that fails to build alike everywhere, unless its row expects otherwise",
                 request_.demands.allows_errors);
    flags.toggle("--by-policy", "Show a row for each program and policy", is_by_policy_);
    flags.text({"--csv", "FILE", "Write those rows as CSV"}, csv_);
    declare_outcomes_folder(flags, request_.outcomes_folder);
    flags.text({"--json", "FILE", "Write the results as JSON"}, json_);
    flags.text({"--junit", "FILE", "Write the results as JUnit XML"}, junit_);
    flags.toggle("--merge", "Build nothing: the arguments are the JSON reports of a sweep's shards", merges_);
    flags.toggle("--list-faults", "List the defects that --inject knows", lists_faults_);
    declare_exploration(flags, request_.exploration);
    declare_sweep(flags, request_.plan);
    declare_selection(flags, "Modules that hold `main`, or folders to find them in", selection_);
  }

  ExitCode run() override {
    if (lists_faults_) {
      for (const sim::Fault& fault : sim::faults())
        os::write_file("-", fmt::format("{:<28} {}\n", fault.name, fault.summary));
      return ExitCode::fine;
    }
    const std::vector<os::NamedPath> outputs = {{"--json", json_}, {"--junit", junit_}, {"--csv", csv_}};
    selection_.require_safe(outputs);
    if (request_.demands.accepts && (merges_ || request_.plan.shard.count > 1))
      throw UsageError("--accept needs a whole sweep, so it goes with neither --shard nor --merge");
    if (merges_ && !request_.outcomes_folder.empty())
      throw UsageError("--merge builds nothing, so it has no outcomes to save");
    request_.tabulates_policies = is_by_policy_ || !csv_.empty() || !json_.empty();
    const sim::GateResult result = merges_ ? driver::merge_reports(selection_.entries) : sweep();
    const std::string text =
        (is_by_policy_ ? reports::policies_text(result) : "") + reports::gate_text(result) + accepted_;
    if (std::ranges::any_of(outputs, os::is_standard_output, &os::NamedPath::path)) {
      os::write_error_stream(text);
    } else {
      os::write_file("-", text);
    }
    if (!json_.empty()) os::write_file(json_, reports::gate_json(result));
    if (!junit_.empty()) os::write_file(junit_, reports::gate_junit(result));
    if (!csv_.empty()) os::write_file(csv_, reports::policies_csv(result));
    return exit_code_of(result);
  }

 private:
  sim::GateResult sweep() {
    std::optional<driver::Acceptance> acceptance;
    if (request_.demands.accepts) acceptance.emplace(selection_);
    std::vector<driver::Program> named = acceptance ? acceptance->programs() : selection_.programs();
    if (named.empty()) throw UsageError("name an ENTRY or a folder, or a suite with --suite");
    driver::Check check(driver::only(std::move(named), patterns_), request_, selection_.settings);
    defer_interrupts();
    reports::GateProgress progress(check.programs());
    std::optional<reports::LiveDisplay> display;
    if (os::is_terminal(os::Stream::error)) display.emplace(error_screen(), [&] { return progress.lines(); });
    sim::GateResult result = check.run(is_interrupted, [&](const sim::Progress& now) { progress.update(now); });
    result.commit = commit();
    if (acceptance) accepted_ = check.pass_to(*acceptance);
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
  std::string csv_;
  /// What --accept has changed.
  std::string accepted_;
  bool is_by_policy_ = false;
  bool merges_ = false;
  bool lists_faults_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace hopacsota::cli
