#include "driver/study/bench.h"

#include <filesystem>
#include "driver/study/contenders.h"
#include "policies/policies.h"

namespace hopacsota::driver {
namespace {

void require_sense(const BenchRequest& request) {
  if (!request.command.empty() && (!request.binary.empty() || request.baseline_policy || !request.phase.empty())) {
    throw UsageError("--baseline-command goes with none of --baseline-binary, --baseline-policy and --phase");
  }
  if (request.is_warm && !(request.command.empty() && request.binary.empty())) {
    throw UsageError("--warm compares two policies; another binary or command can only be timed cold");
  }
}

std::string this_binary() { return std::filesystem::read_symlink("/proc/self/exe"); }

/// The right residual is the row's, or else that of `inline`.
sim::Judge judge_for(const Program& program) {
  // An unreadable entry is wrong usage, and not a failed build.
  os::read_file(program.row.entry);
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

sim::Bench heading_of(const BenchRequest& request, const sched::Policy& baseline) {
  const std::string& binary = request.binary;
  sim::Bench bench;
  bench.baseline =
      !request.command.empty() ? request.command : binary + (binary.empty() ? "" : " under ") + baseline.spelling;
  bench.candidate = (binary.empty() && request.command.empty() ? "" : "this program under ") + request.policy.spelling;
  bench.machine = sim::describe_machine(policies::core_count());
  bench.rounds = request.rounds;
  bench.is_warm = request.is_warm;
  bench.phase = request.phase;
  bench.most_ratio = request.most_ratio;
  return bench;
}

}  // namespace

sim::Bench run_bench(const std::vector<Program>& programs, const BenchRequest& request) {
  require_sense(request);
  const sched::Policy baseline =
      request.baseline_policy.value_or(request.binary.empty() ? sched::Policy{} : request.policy);
  sim::Bench bench = heading_of(request, baseline);
  const Contenders contenders(request.timeout, request.phase);
  for (const Program& program : programs) {
    if (!program.row.status.empty() && program.row.status != "ok") {
      ++bench.skipped;
      continue;
    }
    const core::BuildOptions& options = program.options;
    const auto ours = [&](const sched::Policy& policy) {
      return request.is_warm ? contenders.warm(options, policy)
                             : contenders.cold(options, this_binary(), policy.spelling);
    };
    const sim::Contender other = !request.command.empty()  ? contenders.command(options, request.command)
                                 : !request.binary.empty() ? contenders.cold(options, request.binary, baseline.spelling)
                                                           : ours(baseline);
    bench.comparisons.push_back(
        sim::compare(program.row.name, other, ours(request.policy), judge_for(program), bench.rounds));
    bench.comparisons.back().settings = named_settings(options);
  }
  if (bench.comparisons.empty()) throw UsageError("there is nothing to time; give an ENTRY or a --suite that builds");
  return bench;
}

}  // namespace hopacsota::driver
