#include "driver/gate/explanation.h"

#include <fmt/core.h>

#include "driver/gate/gate_programs.h"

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

tool::ExplainedProgram explained_program(const Program& program, const Exploration& exploration) {
  Exploration::Prepared prepared = exploration.prepare(program.options);
  const auto reproduce = [&](const std::string& policy, bool has_error) {
    return exploration.check_command(program.options, policy, has_error);
  };
  return {program.row.name,  std::move(prepared.subject),     std::move(prepared.workload),
          reproduce,         named_settings(program.options), residual_file(program),
          author_of_function};
}

}  // namespace hopacsota::driver
