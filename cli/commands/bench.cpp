#include "reports/bench.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "driver/programs.h"
#include "driver/study/bench.h"
#include "driver/study/contenders.h"

namespace hopacsota::cli {
namespace {

class BenchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_selection(flags, "Modules that hold `main`, or folders to find them in", selection_);
    declare_sides(flags.group("The sides (A is the baseline, and B is this program)"));
    declare_method(flags.group("The method"));
    Flags reports = flags.group("Reports (`-` is stdout, in place of the table)");
    reports.text({"--json", "FILE", "Every time, as JSON"}, json_);
    reports.text({"--markdown", "FILE", "The table, as Markdown"}, markdown_);
  }

  ExitCode run() override {
    const std::vector<os::NamedPath> outputs = {{"--json", json_}, {"--markdown", markdown_}};
    selection_.require_safe(outputs);
    sim::Bench bench = driver::run_bench(selection_.programs(), request_);
    bench.commit = commit();
    bench.command = command_line;

    if (!json_.empty()) os::write_file(json_, reports::bench_json(bench));
    if (!markdown_.empty()) os::write_file(markdown_, reports::markdown_text(reports::document_of(bench)));
    tool::print(reports::terminal_text(reports::document_of(bench)), outputs, tool::Displaced::dropped);
    return bench.passes() ? ExitCode::fine : ExitCode::failed;
  }

 private:
  void declare_sides(Flags flags) {
    flags.read({"--policy", "POLICY", policy_help("B's schedule (default: tbb)")},
               [this](const std::string& value) { request_.policy = driver::parse_policy(value); });
    flags.read({"--baseline-policy", "POLICY", "A's schedule (default: inline; with --baseline-binary, B's)"},
               [this](const std::string& value) { request_.baseline_policy = driver::parse_policy(value); });
    flags.text({"--baseline-binary", "FILE", "A is another build of hopacsota"}, request_.binary);
    flags.text({"--baseline-command", "COMMAND",
                fmt::format("A is a shell command, in which {} are filled in and quoted; without {{output}}, it prints "
                            "the residual",
                            driver::command_placeholders)},
               request_.command);
  }

  void declare_method(Flags flags) {
    constexpr std::uint64_t most_rounds = 1'000'000;
    flags.number({"--repeat", "N", "Timed builds of each program on each side"}, request_.rounds.timed, 1, most_rounds);
    flags.number({"--warm-up", "N", "Untimed builds before them"}, request_.rounds.warm_up, 0, most_rounds);
    flags.toggle("--warm", "Build in this process, and not each time in a new one", request_.is_warm);
    flags.text({"--phase", "NAME", "Time only one phase of --stats, such as evaluate"}, request_.phase);
    flags.read(
        {"--timeout", "SECONDS", fmt::format("The most that one build may take (default: {})", request_.timeout)},
        [this](const std::string& value) {
          request_.timeout = parse_real(value);
          if (request_.timeout == 0 || request_.timeout > driver::longest_timeout) {
            throw UsageError(fmt::format("`{}` is not above 0 and at most {}", value, driver::longest_timeout));
          }
        });
    flags.read({"--max-ratio", "RATIO", "Fail if B takes more than this many times A's time, for any program"},
               [this](const std::string& value) { request_.most_ratio = parse_real(value); });
  }

  driver::Selection selection_;
  driver::BenchRequest request_;
  std::string json_;
  std::string markdown_;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace hopacsota::cli
