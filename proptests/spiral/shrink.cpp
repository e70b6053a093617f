#include <utility>

#include "proptests/spiral/program.h"

namespace hopacsota::proptests {
namespace {

bool is_call(const Term& term) { return term.form == Form::call || term.form == Form::recursive_call; }

/// Calls of the removed function become their arguments, and later functions move down.
void forget_function(Term& term, std::uint32_t removed) {
  for (Term& part : term.parts) forget_function(part, removed);
  if (!is_call(term) || term.number < removed) return;
  if (term.number > removed) {
    --term.number;
  } else {
    term = Term(std::move(term.parts.front()));
  }
}

Program without_function(Program program, std::uint32_t removed) {
  program.functions.erase(program.functions.begin() + removed);
  for (Function& function : program.functions) forget_function(function.body, removed);
  return program;
}

std::vector<Term> simpler_than(const Term& term) {
  std::vector<Term> simpler;
  if (term.form != Form::literal) simpler.emplace_back();
  if (term.form > Form::variable) simpler.push_back({Form::variable});
  simpler.insert(simpler.end(), term.parts.begin(), term.parts.end());
  if (term.number != 0 && !is_call(term)) simpler.push_back({term.form, 0, term.parts});
  for (std::size_t index = 0; index < term.parts.size(); ++index) {
    for (Term& part : simpler_than(term.parts[index])) simpler.emplace_back(term).parts[index] = std::move(part);
  }
  return simpler;
}

}  // namespace

std::vector<Program> simpler_than(const Program& program) {
  std::vector<Program> simpler;
  const auto count = static_cast<std::uint32_t>(program.functions.size());
  for (std::uint32_t index = count; count > 1 && index-- > 0;) simpler.push_back(without_function(program, index));
  for (std::uint32_t index = count; index-- > 0;) {
    for (Term& body : simpler_than(program.functions[index].body))
      simpler.emplace_back(program).functions[index].body = std::move(body);
  }
  return simpler;
}

}  // namespace hopacsota::proptests
