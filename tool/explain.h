#pragma once

#include <string>
#include <vector>

#include "os/files.h"
#include "sim/explore/explain.h"
#include "tool/command.h"

namespace hopacsota::tool {

struct ExplainedProgram {
  std::string name;
  sim::Subject subject;
  /// What the subject runs, without a fault of the engine.
  sched::Workload workload;
  /// A command that gates it under one policy. `has_error` says that its status under `inline` is not `ok`.
  std::function<std::string(const std::string& policy, bool has_error)> reproduce;
  /// As in `CheckedProgram`.
  std::vector<std::pair<std::string, std::string>> settings = {};
  std::string output_file = "output.txt";
  /// The body that a function of the output stands for.
  std::function<std::optional<sim::Author>(const sim::Authors&, std::string_view function)> author_of_function =
      nullptr;
};

/// `sim::explain`, with what the program knows of its authors, its settings and its command.
sim::Explanation explanation_of(const ExplainedProgram& program, const sched::Policy& policy,
                                sim::ExplainOptions options);

/// All of the command `explain` that does not depend on what the program is.
class Explain {
 public:
  void declare(Flags& flags);
  std::vector<os::NamedPath> outputs() const { return {{"--trace", trace_}, {"--json", json_}}; }
  /// `prepare` may take long, and be interrupted.
  ExitCode run(const std::function<ExplainedProgram()>& prepare, std::string_view commit) const;

 private:
  sched::Policy policy_ = parse_policy("sim:0:2");
  sim::ExplainOptions options_;
  std::uint64_t most_turns_ = 100;
  std::string outcomes_folder_;
  std::string trace_;
  std::string json_;
};

}  // namespace hopacsota::tool
