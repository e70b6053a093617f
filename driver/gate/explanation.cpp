#include "driver/gate/explanation.h"

#include <fmt/core.h>

#include "driver/gate/outcomes.h"
#include "policies/depart.h"

namespace hopacsota::driver {
namespace {

/// Both backends end a function's name with its number, and count closures apart from methods.
std::optional<sim::Author> author_of_function(const sim::Authors& authors, std::string_view function) {
  const std::string_view stem = function.substr(0, function.find_last_not_of("0123456789") + 1);
  const bool is_closure = stem == "closure" || stem == "ClosureMethod";
  std::vector<sim::Author> found;
  for (const auto& [number, author] : authors.numbered) {
    if (function.substr(stem.size()) == std::to_string(number) && (author.kind == "closure") == is_closure)
      found.push_back(author);
  }
  // C has helpers with numbers of their own, so a name must be a method's or the one that its source gave it.
  std::erase_if(found,
                [&](const sim::Author& author) { return !is_closure && stem != "method" && stem != author.name; });
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

}  // namespace

Program sole_program(std::vector<Program> programs) {
  if (programs.size() == 1) return std::move(programs.front());
  if (programs.empty()) throw UsageError("name an ENTRY, or a row with --suite and --only");
  throw UsageError(fmt::format("explain takes one program, and there are {}; choose with --only, such as --only {}",
                               programs.size(), shell_word(programs.front().row.name)));
}

sim::Explanation explain(const Program& program, const ExplainRequest& request) {
  std::optional<OutcomeFolder> folder;
  if (!request.outcomes_folder.empty()) folder.emplace(request.outcomes_folder);
  const Exploration::Prepared prepared = request.exploration.prepare(program.options);
  sim::ExplainOptions options = request.options;
  options.author_of = [&](const sched::Outcome& oracle, const sim::Divergence& divergence) {
    const std::string& text = oracle.*divergence.member;
    const sim::Authors authors = sim::authors_of(prepared.workload, policies::depart(0, {}));
    std::optional<sim::Author> author = authors.of_effect_at(text, divergence.offset);
    if (author || divergence.member != &sched::Outcome::output) return author;
    return author_of_function(authors, sim::function_at(text, divergence.offset));
  };
  sim::Explanation explanation = sim::explain(prepared.subject, request.policy, options);
  explanation.settings = named_settings(program.options);
  if (folder && !explanation.difference.empty()) {
    folder->begin(program);
    folder->save("inline", explanation.oracle);
    folder->save(explanation.policy == "inline" ? "inline again" : explanation.policy, explanation.outcome);
    if (explanation.culprit) folder->save("shrunk", explanation.culprit->outcome);
  }
  return explanation;
}

}  // namespace hopacsota::driver
