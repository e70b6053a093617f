#include "driver/gate/threads.h"

#include <fmt/core.h>

#include <array>

#include "cli/commands.h"
#include "driver/outputs.h"
#include "os/files.h"
#include "reports/threads.h"

namespace hopacsota::cli {
namespace {

class ThreadsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("COMMAND", "After `--`: the program and its arguments", request_.command.arguments);
    declare_runs(flags.group("Which runs to make"));
    declare_standard(flags.group("What is a failure"));
    Flags reports = flags.group("Reports (`-` is stdout)");
    reports.toggle("--explain", "Shrink the first failure to its fewest departures from the canonical schedule",
                   request_.sweep.explains);
    reports.text({"--json", "FILE", "Write the results as JSON"}, json_);
    reports.text({"--junit", "FILE", "Write the results as JUnit XML"}, junit_);
    reports.text(
        {"--trace", "FILE", "Write the first failure's schedule, or else the only or the canonical one, for Perfetto"},
        trace_);
  }

  ExitCode run() override {
    if (request_.command.arguments.empty())
      throw UsageError("name a command after `--`, as in `hopacsota threads -- ./my_test`");
    if (becomes_ && !request_.sweep.only) throw UsageError("--exec needs a --schedule");
    const std::vector<os::NamedPath> outputs = {{"--json", json_}, {"--junit", junit_}, {"--trace", trace_}};
    std::vector<os::NamedPath> paths = outputs;
    for (const os::NamedPath& output : paths) driver::require_safe_output(output.path);
    for (const std::string& file : request_.command.compared_files) paths.push_back({"--compare", file});
    paths.push_back({"the command", request_.command.arguments[0]});
    os::require_apart(paths);

    const driver::ThreadsCheck check(completed_request());
    os::write_error_stream(check.warning());
    if (becomes_) check.become();
    const sim::ThreadsResult result = sweep(check);
    tool::print(reports::threads_text(result), outputs);
    if (!json_.empty()) os::write_file(json_, reports::threads_json(result));
    if (!junit_.empty()) os::write_file(junit_, reports::threads_junit(result));
    if (!trace_.empty()) os::write_file(trace_, reports::threads_trace(result));
    return result.passed() ? ExitCode::fine : ExitCode::failed;
  }

 private:
  void declare_runs(Flags flags) {
    sim::ThreadSweep& sweep = request_.sweep;
    flags.read(
        {"--seeds", "N",
         fmt::format("Schedules after the canonical one (default: {}; with --time-budget, no end)", sweep.seeds)},
        [this](const std::string& value) { limits_.seed_count = parse_count(value, 0, tool::most_runs); });
    flags.number({"--first-seed", "SEED", "Where the seeds begin"}, sweep.plan.first_seed);
    flags.read({"--strategies", "LIST", "Only these, of walk, pct, pos and hold"}, [&sweep](const std::string& list) {
      using enum threads::Strategy;
      sweep.plan.rotation.clear();
      for (const std::string& name : parse_list(list))
        sweep.plan.rotation.push_back(
            std::array{walk, pct, pos, hold}[parse_choice(name, {"walk", "pct", "pos", "hold"})]);
    });
    flags.read({"--schedule", "SPELLING", fmt::format("Only this one: {}", sim::thread_spellings)},
               [&sweep](const std::string& value) { sweep.only = sim::ThreadSchedule::parse(value); });
    flags.toggle("--exec", "Become the command under that schedule, as a debugger's wrapper", becomes_);
    flags.toggle("--keep-going", "Do not stop at the first failure", sweep.keeps_going);
    flags.read({"--cores", "N", fmt::format("How many the program sees (default: {})", request_.command.cores)},
               [this](const std::string& value) { request_.command.cores = parse_count(value, 1, 1024); });
    declare_limits(flags, limits_);
  }

  void declare_standard(Flags flags) {
    sim::Standard& standard = request_.standard;
    flags.read({"--compare", "FILE", "A file that the command writes must not differ either; may be repeated"},
               [this](const std::string& value) { request_.command.compared_files.push_back(value); });
    flags.toggle("--compare-exit-only", "The standard output may differ", ignores_output_);
    flags.read(
        {"--expect-exit", "CODE", "Any other exit code fails, under the canonical schedule too"},
        [&standard](const std::string& value) { standard.exit_code = static_cast<int>(parse_count(value, 0, 255)); });
    flags.read(
        {"--max-steps", "N",
         fmt::format(
             "A longer run is a livelock (default: {} under the canonical schedule, and then 100 times what that took)",
             sim::Standard::usual_most_steps)},
        [&standard](const std::string& value) { standard.most_steps = parse_count(value, 1, tool::most_runs); });
    flags.read({"--timeout", "TIME", "Give up on a thread that computes this long with no step (default: 1m)"},
               [this](const std::string& value) { request_.command.patience_seconds = parse_seconds(value); });
  }

  driver::ThreadsRequest completed_request() const {
    driver::ThreadsRequest request = request_;
    request.standard.compares_output = !ignores_output_;
    request.sweep.seeds = limits_.seed_count.value_or(limits_.seconds ? tool::most_runs : request.sweep.seeds);
    request.sweep.wants_story = !trace_.empty();
    request.sweep.limits = limits_.sweep(false);
    request.sweep.limits.is_interrupted = tool::is_interrupted;
    return request;
  }

  sim::ThreadsResult sweep(const driver::ThreadsCheck& check) const {
    const std::vector<sim::Program> shown = {{request_.command.arguments[0], nullptr}};
    sim::ThreadsResult result = check.run(tool::LiveSweep(shown).watch());
    result.gate.commit = commit();
    return result;
  }

  driver::ThreadsRequest request_;
  tool::SweepPlan limits_;
  bool becomes_ = false;
  bool ignores_output_ = false;
  std::string json_;
  std::string junit_;
  std::string trace_;
};

}  // namespace

std::unique_ptr<Command> make_threads_command() { return std::make_unique<ThreadsCommand>(); }

}  // namespace hopacsota::cli
