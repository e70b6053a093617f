#pragma once

#include <string>
#include <vector>

#include "os/files.h"
#include "sim/explore/gate.h"
#include "tool/command.h"
#include "tool/sweep_plan.h"
#include "tool/version.h"

namespace hopacsota::tool {

struct CheckedProgram {
  sim::Program gate;
  /// Names and values, for the reports.
  std::vector<std::pair<std::string, std::string>> settings = {};
  /// For `--save-outcomes`: what its output is called, and what its judge expects.
  std::string output_file = "output.txt";
  std::function<sched::Outcome()> expected = nullptr;
};

/// All of the command `check` that does not depend on what the programs are.
class Check {
 public:
  /// What the caller adds to a sweep.
  struct Circumstances {
    /// How a shell calls the program `hopacsota`.
    std::string hopacsota = "hopacsota";
    /// The name of the one that is injected, if any.
    std::string fault = {};
    /// The caller's flags in which all shards must agree, each after a space.
    std::string flags = {};
    std::string commit = std::string(tool::commit());
  };

  void declare(Flags& flags);
  std::vector<os::NamedPath> outputs() const { return {{"--json", json_}, {"--junit", junit_}, {"--csv", csv_}}; }
  bool merges() const { return merges_; }
  bool is_whole_sweep() const { return !merges_ && plan_.shard.count == 1; }

  sim::GateResult sweep(const std::vector<CheckedProgram>& programs, const Circumstances& circumstances) const;
  /// The result of a whole sweep, from the JSON reports of its shards.
  sim::GateResult merge(const std::vector<std::string>& paths) const;
  /// Writes every report. The text ends with `postscript`.
  ExitCode report(const sim::GateResult& result, const std::string& postscript = {}) const;

 private:
  bool tabulates_policies() const { return is_by_policy_ || !csv_.empty(); }

  SweepPlan plan_;
  std::string outcomes_folder_;
  std::string json_;
  std::string junit_;
  std::string csv_;
  bool is_by_policy_ = false;
  bool merges_ = false;
};

/// ` --repeat N` if the failure has no seed, and otherwise nothing.
std::string repeat_flag(const sim::Failure& failure);

}  // namespace hopacsota::tool
