#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "cli/watchers.h"
#include "driver/dialect_hint.h"
#include "driver/hints_file.h"
#include "driver/outputs.h"
#include "driver/settings.h"
#include "os/files.h"
#include "reports/statistics.h"
#include "sched/execute.h"

namespace hopacsota::cli {
namespace {

class BuildCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("ENTRY", "The module that holds `main`", entry_);
    flags.text({"-o,--output", "FILE",
                "Where to write; `-` is stdout (default: beside the entry, .fsx or .c; with --emit, stdout)"},
               output_);
    flags.read({"--policy", "POLICY", policy_help("The schedule (default: tbb)")},
               [this](const std::string& value) { policy_ = driver::parse_policy(value); });
    flags.text({"--stats", "FILE", "Write counts and times as JSON, even if the build fails"}, statistics_);
    watchers_.declare(flags);
    declare_settings(flags, settings_);
  }

  ExitCode run() override {
    core::BuildOptions options = driver::options_for_output(settings_, entry_, output_);
    if (options.diagnostics == core::DiagnosticsFormat::text && os::wants_colour(os::Stream::error)) {
      options.diagnostics = core::DiagnosticsFormat::coloured_text;
    }
    const std::string output = output_.empty() ? driver::default_output(options) : output_;
    const std::vector<os::NamedPath> paths = {{"the entry", entry_},
                                              {"the output", output},
                                              {"--stats", statistics_},
                                              {"--trace", watchers_.trace_path()},
                                              {"--hints", options.hints_file}};
    os::require_apart(paths);
    driver::require_safe_output(statistics_);
    if (options.hints_file == "-") throw tool::UsageError("--hints needs a file, which the next build can read");

    std::string hints;
    if (!options.hints_file.empty()) options.new_hints = &hints;
    sched::Policy policy = policy_ ? *policy_ : driver::parse_policy("tbb");
    policy.is_last = true;
    const sched::Execution execution = watchers_.execute(driver::workload_for(options), policy);
    const sched::Outcome& outcome = execution.outcome;
    tool::print(outcome.prints, paths);
    os::write_error_stream(outcome.diagnostics + driver::dialect_hint(options, outcome.status));
    const std::string warning = driver::save_hints(options.hints_file, hints);
    if (options.diagnostics != core::DiagnosticsFormat::json) os::write_error_stream(warning);
    if (!statistics_.empty()) os::write_file(statistics_, reports::statistics_json(execution, policy, commit()));
    if (outcome.status != "ok") return ExitCode::failed;
    driver::require_safe_output(output);
    os::write_file(output, outcome.output);
    return ExitCode::fine;
  }

 private:
  std::string entry_;
  std::string output_;
  std::string statistics_;
  std::optional<sched::Policy> policy_;
  Watchers watchers_;
  driver::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace hopacsota::cli
