#include "reports/bench.h"

#include <fmt/core.h>

#include <filesystem>

#include "cli/commands.h"
#include "cli/contenders.h"
#include "cli/programs.h"
#include "cli/version.h"
#include "policies/policies.h"

namespace hopacsota::cli {
namespace {

class BenchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    programs_.declare(flags, "Modules that hold `main`");
    declare_sides(flags.group("The sides (A is the baseline, and B is this program)"));
    declare_method(flags.group("The method"));
    Flags reports = flags.group("Reports (`-` is stdout, in place of the table)");
    reports.text({"--json", "FILE", "Every time, as JSON"}, json_);
    reports.text({"--markdown", "FILE", "The table, as Markdown"}, markdown_);
  }

  ExitCode run() override {
    programs_.require_safe({{"--json", json_}, {"--markdown", markdown_}});
    require_sense();
    const sched::Policy baseline = baseline_policy_.value_or(binary_.empty() ? sched::Policy{} : policy_);
    bench_.baseline = !command_.empty() ? command_ : binary_ + (binary_.empty() ? "" : " under ") + baseline.spelling;
    bench_.candidate = (binary_.empty() && command_.empty() ? "" : "this program under ") + policy_.spelling;
    bench_.commit = commit();
    bench_.machine = sim::describe_machine(policies::core_count());
    bench_.command = command_line;
    bench_.rounds = {warm_up_, repeat_};

    const Contenders contenders(timeout_, bench_.phase);
    for (const Program& program : programs_.programs()) {
      if (!program.row.status.empty() && program.row.status != "ok") {
        ++bench_.skipped;
        continue;
      }
      const core::BuildOptions& options = program.options;
      const sim::Contender other = !command_.empty()  ? contenders.command(options, command_)
                                   : !binary_.empty() ? contenders.cold(options, binary_, baseline.spelling)
                                                      : ours(contenders, options, baseline);
      bench_.comparisons.push_back(
          sim::compare(program.row.name, other, ours(contenders, options, policy_), judge_for(program), bench_.rounds));
    }
    if (bench_.comparisons.empty())
      throw UsageError("there is nothing to time; give an ENTRY or a --suite that builds");

    if (!json_.empty()) write_file(json_, reports::bench_json(bench_));
    if (!markdown_.empty()) write_file(markdown_, reports::markdown_text(reports::document_of(bench_)));
    if (json_ != "-" && markdown_ != "-") write_file("-", reports::terminal_text(reports::document_of(bench_)));
    return bench_.passes() ? ExitCode::fine : ExitCode::failed;
  }

 private:
  static constexpr double longest_timeout = 1e6;

  void declare_sides(Flags flags) {
    flags.read({"--policy", "POLICY", policy_help("B's schedule (default: tbb)")},
               [this](const std::string& value) { policy_ = parse_policy(value); });
    flags.read({"--baseline-policy", "POLICY", "A's schedule (default: inline; with --baseline-binary, B's)"},
               [this](const std::string& value) { baseline_policy_ = parse_policy(value); });
    flags.text({"--baseline-binary", "FILE", "A is another build of hopacsota"}, binary_);
    flags.text({"--baseline-command", "COMMAND",
                fmt::format("A is a shell command, in which {} are filled in and quoted; without {{output}}, it prints "
                            "the residual",
                            command_placeholders)},
               command_);
  }

  void declare_method(Flags flags) {
    constexpr std::uint64_t most_rounds = 1'000'000;
    flags.number({"--repeat", "N", "Timed builds of each program on each side"}, repeat_, 1, most_rounds);
    flags.number({"--warm-up", "N", "Untimed builds before them"}, warm_up_, 0, most_rounds);
    flags.toggle("--warm", "Build in this process, and not each time in a new one", bench_.is_warm);
    flags.text({"--phase", "NAME", "Time only one phase of --stats, such as evaluate"}, bench_.phase);
    flags.read({"--timeout", "SECONDS", fmt::format("The most that one build may take (default: {})", timeout_)},
               [this](const std::string& value) {
                 timeout_ = parse_real(value);
                 if (timeout_ == 0 || timeout_ > longest_timeout) {
                   throw UsageError(fmt::format("`{}` is not above 0 and at most {}", value, longest_timeout));
                 }
               });
    flags.read({"--max-ratio", "RATIO", "Fail if B takes more than this many times A's time, for any program"},
               [this](const std::string& value) { bench_.most_ratio = parse_real(value); });
  }

  void require_sense() const {
    if (!command_.empty() && (!binary_.empty() || baseline_policy_ || !bench_.phase.empty())) {
      throw UsageError("--baseline-command goes with none of --baseline-binary, --baseline-policy and --phase");
    }
    if (bench_.is_warm && !(command_.empty() && binary_.empty())) {
      throw UsageError("--warm compares two policies; another binary or command can only be timed cold");
    }
  }

  static std::string this_binary() { return std::filesystem::read_symlink("/proc/self/exe"); }

  sim::Contender ours(const Contenders& contenders, const core::BuildOptions& options,
                      const sched::Policy& policy) const {
    return bench_.is_warm ? contenders.warm(options, policy) : contenders.cold(options, this_binary(), policy.spelling);
  }

  /// The right residual is the row's, or else that of `inline`.
  static sim::Judge judge_for(const Program& program) {
    // An unreadable entry is wrong usage, and not a failed build.
    read_file(program.row.entry);
    if (program.row.expected.empty()) {
      // In a process of its own, since a child's peak memory includes what this process has ever held.
      const sim::Attempt oracle = Contenders(longest_timeout, "").cold(program.options, this_binary(), "inline")();
      return [oracle](const std::string& residual) -> std::optional<std::string> {
        if (oracle.ending == sim::Ending::ok && residual == oracle.text) return std::nullopt;
        return "the residual is not the one that `inline` gives";
      };
    }
    sim::Case row = program.row;
    row.prints.reset();
    return [row](const std::string& residual) { return sim::unmet_expectation(row, {"ok", residual, {}, {}}); };
  }

  ProgramFlags programs_;
  sched::Policy policy_ = parse_policy("tbb");
  std::optional<sched::Policy> baseline_policy_;
  std::string binary_;
  std::string command_;
  std::uint64_t repeat_ = sim::Rounds{}.timed;
  std::uint64_t warm_up_ = sim::Rounds{}.warm_up;
  double timeout_ = 120;
  std::string json_;
  std::string markdown_;
  sim::Bench bench_;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace hopacsota::cli
