#include "sim/explore/explain.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "cli/sweep_flags.h"
#include "cli/terminal.h"
#include "cli/version.h"
#include "driver/outputs.h"
#include "driver/workloads.h"
#include "os/files.h"
#include "reports/explanation.h"

namespace hopacsota::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("ENTRY", "The module that holds `main`", entry_);
    flags.read({"--policy,--policies", "POLICY", policy_help("The schedule (default: sim:0:2)")},
               [this](const std::string& value) { policy_ = driver::parse_policy(value); });
    flags.number({"--turns", "N", "The most turns of a schedule to print"}, most_turns_, 1);
    flags.text({"--trace", "FILE", "Write the schedule as a trace for Perfetto"}, trace_);
    flags.text({"--json", "FILE", "Write the schedule and the shrunk one as JSON"}, json_);
    flags.read({"--time-budget", "TIME", "Stop shrinking after this long: 90, 30s, 10m or 2h (default: 1m)"},
               [this](const std::string& value) { options_.seconds = parse_seconds(value); });
    declare_exploration(flags, exploration_);
    declare_settings(flags, settings_);
  }

  ExitCode run() override {
    os::require_apart({{"the entry", entry_}, {"--trace", trace_}, {"--json", json_}});
    driver::require_safe_output(trace_);
    driver::require_safe_output(json_);
    const core::BuildOptions build = settings_.options_for(entry_);
    const sim::Subject subject = exploration_.prepare(build).subject;
    options_.is_interrupted = is_interrupted;
    defer_interrupts();
    const sim::Explanation explanation = sim::explain(subject, policy_, options_);

    std::string text = reports::explanation_text(explanation, most_turns_);
    if (explanation.culprit) {
      text += fmt::format(
          "To repeat it, at commit {}:\n  {}\n", commit(),
          exploration_.check_command(build, explanation.culprit->policy, explanation.oracle_status != "ok"));
    }
    if (os::is_standard_output(trace_) || os::is_standard_output(json_)) {
      os::write_error_stream(text);
    } else {
      os::write_file("-", text);
    }
    if (!trace_.empty()) os::write_file(trace_, reports::timeline_trace(explanation.timeline, policy_.spelling));
    if (!json_.empty()) os::write_file(json_, reports::explanation_json(explanation, commit()));
    return explanation.difference.empty() ? ExitCode::fine : ExitCode::failed;
  }

 private:
  std::string entry_;
  sched::Policy policy_ = driver::parse_policy("sim:0:2");
  std::uint64_t most_turns_ = 100;
  std::string trace_;
  std::string json_;
  sim::ExplainOptions options_;
  driver::Exploration exploration_;
  driver::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace hopacsota::cli
