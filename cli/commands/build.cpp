#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "cli/build_settings.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/version.h"
#include "cli/watchers.h"
#include "reports/statistics.h"
#include "sched/execute.h"

namespace hopacsota::cli {
namespace {

std::optional<core::Backend> backend_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".c" || extension == ".h") return core::Backend::c;
  if (extension == ".fsx" || extension == ".fs") return core::Backend::fsharp;
  return std::nullopt;
}

class BuildCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("ENTRY", "The module that holds `main`", entry_);
    flags.text({"-o,--output", "FILE",
                "Where to write; `-` is stdout (default: beside the entry, .fsx or .c; with --emit, stdout)"},
               output_);
    flags.read({"--policy", "POLICY", policy_help("The schedule (default: tbb)")},
               [this](const std::string& value) { policy_ = parse_policy(value); });
    flags.text({"--stats", "FILE", "Write counts and times as JSON, even if the build fails"}, statistics_);
    watchers_.declare(flags);
    settings_.declare(flags);
  }

  ExitCode run() override {
    core::BuildOptions options = build_options();
    if (options.diagnostics == core::DiagnosticsFormat::text && wants_colour(Stream::error)) {
      options.diagnostics = core::DiagnosticsFormat::coloured_text;
    }
    const std::string output = output_.empty() ? default_output(options) : output_;
    require_apart(
        {{"the entry", entry_}, {"the output", output}, {"--stats", statistics_}, {"--trace", watchers_.trace_path()}});
    require_writable(statistics_);

    const sched::Policy policy = policy_ ? *policy_ : parse_policy("tbb");
    const sched::Execution execution = watchers_.execute(workload_for(std::move(options)), policy);
    const sched::Outcome& outcome = execution.outcome;
    if (is_standard_output(output) || is_standard_output(statistics_) || is_standard_output(watchers_.trace_path())) {
      write_error_stream(outcome.prints);
    } else {
      write_file("-", outcome.prints);
    }
    write_error_stream(outcome.diagnostics);
    if (!statistics_.empty()) write_file(statistics_, reports::statistics_json(execution, policy, commit()));
    if (outcome.status != "ok") return ExitCode::failed;
    require_writable(output);
    write_file(output, outcome.output);
    return ExitCode::fine;
  }

 private:
  /// The output's extension chooses the backend, unless a setting does.
  core::BuildOptions build_options() const {
    const std::optional<core::Backend> named = backend_of(output_);
    core::BuildOptions defaults;
    defaults.entry = entry_;
    defaults.backend = named.value_or(defaults.backend);
    core::BuildOptions options = settings_.applied_to(std::move(defaults));
    if (options.emit == core::Emit::code && named && options.backend != *named) {
      const bool is_c = *named == core::Backend::c;
      throw UsageError(
          fmt::format("{} is named as {} file, but the backend is set to {}; rename it, or give --backend {}", output_,
                      is_c ? "a C" : "an F#", is_c ? "fsharp" : "c", is_c ? "c" : "fsharp"));
    }
    return options;
  }

  static std::string default_output(const core::BuildOptions& options) {
    if (options.emit != core::Emit::code) return "-";
    return std::filesystem::path(options.entry).replace_extension(options.backend == core::Backend::c ? ".c" : ".fsx");
  }

  std::string entry_;
  std::string output_;
  std::string statistics_;
  std::optional<sched::Policy> policy_;
  Watchers watchers_;
  BuildSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace hopacsota::cli
