#include "tool/explain.h"

#include <fmt/core.h>

#include "reports/explanation.h"
#include "reports/live/shrink_progress.h"
#include "tool/check.h"
#include "tool/outcomes.h"
#include "tool/shared_flags.h"
#include "tool/terminal.h"

namespace hopacsota::tool {

sim::Explanation explanation_of(const ExplainedProgram& program, const sched::Policy& policy,
                                sim::ExplainOptions options) {
  options.author_of = [&](const sched::Outcome& oracle, const sim::Divergence& divergence) {
    const std::string& text = oracle.*divergence.member;
    const sim::Authors authors = sim::authors_of(sim::catching(program.workload), policies::depart(0, {}));
    std::optional<sim::Author> author = authors.of_effect_at(text, divergence.offset);
    if (author || divergence.member != &sched::Outcome::output || !program.author_of_function) return author;
    return program.author_of_function(authors, sim::function_at(text, divergence.offset));
  };
  options.vigil.name = program.name;
  sim::Explanation explanation = sim::explain(program.subject, policy, options);
  explanation.settings = program.settings;
  return explanation;
}

void Explain::declare(Flags& flags) {
  flags.read({"--policy,--policies", "POLICY", policy_help("The schedule (default: sim:0:2)")},
             [this](const std::string& value) { policy_ = parse_policy(value); });
  flags.number({"--turns", "N", "The most turns of a schedule to print"}, most_turns_, 1);
  flags.text({"--trace", "FILE", "Write the schedule as a trace for Perfetto"}, trace_);
  flags.text({"--json", "FILE", "Write the schedule and the shrunk one as JSON"}, json_);
  flags.read({"--time-budget", "TIME", "Stop shrinking after this long: 90, 30s, 10m or 2h (default: 1m)"},
             [this](const std::string& value) { options_.seconds = parse_seconds(value); });
  declare_timeout(flags, options_.vigil.timeout);
  declare_outcomes_folder(flags, outcomes_folder_);
}

ExitCode Explain::run(const std::function<ExplainedProgram()>& prepare, std::string_view commit) const {
  std::optional<OutcomeFolder> folder;
  if (!outcomes_folder_.empty()) folder.emplace(outcomes_folder_);
  defer_interrupts();
  reports::ShrinkProgress progress;
  std::optional<reports::LiveDisplay> display(std::in_place, error_screen(), [&] { return progress.lines(); });
  sim::ExplainOptions options = options_;
  options.is_interrupted = is_interrupted;
  options.watch = [&](const sim::ShrinkProgress& now) { progress.update(now); };
  const ExplainedProgram program = prepare();
  options.vigil.reproduce = [&](const std::string& spelling) {
    const sim::Failure failure = failure_under(spelling);
    return program.reproduce(policies_to_repeat(failure), false) + repeat_flag(failure);
  };
  const sim::Explanation explanation = explanation_of(program, policy_, options);
  display.reset();

  if (folder && !explanation.difference.empty()) {
    folder->begin(program.name, program.output_file);
    folder->save("inline", explanation.oracle);
    folder->save(explanation.policy == "inline" ? "inline again" : explanation.policy, explanation.outcome);
    if (explanation.culprit) folder->save("shrunk", explanation.culprit->outcome);
  }
  std::string text = reports::explanation_text(explanation, most_turns_);
  if (explanation.culprit) {
    const std::string command = program.reproduce(explanation.culprit->policy, explanation.oracle_status != "ok");
    text += fmt::format("To repeat it, at commit {}:\n{}", commit, reports::wrapped_command(command));
  }
  print(text, outputs());
  if (!trace_.empty()) os::write_file(trace_, reports::timeline_trace(explanation.timeline, explanation.policy));
  if (!json_.empty()) os::write_file(json_, reports::explanation_json(explanation, commit));
  return explanation.difference.empty() ? ExitCode::fine : ExitCode::failed;
}

}  // namespace hopacsota::tool
