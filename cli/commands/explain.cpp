#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "cli/sweep_flags.h"
#include "cli/terminal.h"
#include "cli/version.h"
#include "driver/gate/explanation.h"
#include "os/files.h"
#include "reports/explanation.h"
#include "reports/live/shrink_progress.h"

namespace hopacsota::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_only(flags, patterns_);
    flags.read({"--policy,--policies", "POLICY", policy_help("The schedule (default: sim:0:2)")},
               [this](const std::string& value) { request_.policy = driver::parse_policy(value); });
    flags.number({"--turns", "N", "The most turns of a schedule to print"}, most_turns_, 1);
    flags.text({"--trace", "FILE", "Write the schedule as a trace for Perfetto"}, trace_);
    flags.text({"--json", "FILE", "Write the schedule and the shrunk one as JSON"}, json_);
    flags.read({"--time-budget", "TIME", "Stop shrinking after this long: 90, 30s, 10m or 2h (default: 1m)"},
               [this](const std::string& value) { request_.options.seconds = parse_seconds(value); });
    declare_outcomes_folder(flags, request_.outcomes_folder);
    declare_exploration(flags, request_.exploration);
    declare_selection(flags, "The module that holds `main`", selection_);
  }

  ExitCode run() override {
    selection_.require_safe({{"--trace", trace_}, {"--json", json_}});
    const driver::Program program = driver::sole_program(driver::only(selection_.programs(), patterns_));
    const sim::Explanation explanation = explain(program);

    std::string text = reports::explanation_text(explanation, most_turns_);
    if (explanation.culprit) {
      const std::string command = request_.exploration.check_command(program.options, explanation.culprit->policy,
                                                                     explanation.oracle_status != "ok");
      text += fmt::format("To repeat it, at commit {}:\n{}", commit(), reports::wrapped_command(command));
    }
    if (os::is_standard_output(trace_) || os::is_standard_output(json_)) {
      os::write_error_stream(text);
    } else {
      os::write_file("-", text);
    }
    if (!trace_.empty()) os::write_file(trace_, reports::timeline_trace(explanation.timeline, explanation.policy));
    if (!json_.empty()) os::write_file(json_, reports::explanation_json(explanation, commit()));
    return explanation.difference.empty() ? ExitCode::fine : ExitCode::failed;
  }

 private:
  sim::Explanation explain(const driver::Program& program) {
    defer_interrupts();
    reports::ShrinkProgress progress;
    const reports::LiveDisplay display(error_screen(), [&] { return progress.lines(); });
    driver::ExplainRequest request = request_;
    request.options.is_interrupted = is_interrupted;
    request.options.watch = [&](const sim::ShrinkProgress& now) { progress.update(now); };
    return driver::explain(program, request);
  }

  driver::Selection selection_;
  std::vector<std::string> patterns_;
  driver::ExplainRequest request_;
  std::uint64_t most_turns_ = 100;
  std::string trace_;
  std::string json_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace hopacsota::cli
