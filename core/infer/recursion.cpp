// Recursion that the source does not mark. A definition is first checked as it stands, so one that means an earlier
// function of its own name is not recursive. Only if it then names what is not bound is it taken as the first of a
// recursive block, which runs to the last definition that it names.

#include <algorithm>

#include "core/infer/batch_checker.h"

namespace hopacsota::core::infer {

std::size_t BatchChecker::check_inferring_recursion(Tasks tasks) {
  const std::size_t diagnostics = diagnostics_.size();
  if (check_terms(tasks.first(1), false, true)) return 1;
  forget(diagnostics);
  const Tasks group = tasks.first(recursive_group(tasks));
  if (group.empty()) {
    check_terms(tasks.first(1), false);
    return 1;
  }
  allow_visits(group.front().definitions.front(), group.back().definitions.front());
  check_terms(group, true);
  return group.size();
}

std::size_t BatchChecker::recursive_group(Tasks tasks) {
  const auto name_at = [&](std::size_t index) { return tasks[index].globals->name; };
  std::vector<std::vector<Name>> needs = {unbound_names(tasks.front())};
  std::vector<Name> missing = needs.front();
  std::erase(missing, name_at(0));
  while (!missing.empty()) {
    const std::size_t next = needs.size();
    const bool is_next_a_term = next < tasks.size() && tasks[next].kind == syntax::StatementKind::term &&
                                tasks[next].moment == tasks.front().moment + next;
    // Its errors are then about the other names alone.
    if (!is_next_a_term || next > most_followers) return std::ranges::count(needs.front(), name_at(0)) != 0 ? 1 : 0;
    needs.push_back(unbound_names(tasks[next]));
    std::erase(missing, name_at(next));
  }
  std::vector<Name> leading_back = {name_at(0)};
  const auto leads_back = [&](Name name) { return std::ranges::count(leading_back, name) != 0; };
  for (std::size_t known = 0; known != leading_back.size();) {
    known = leading_back.size();
    for (std::size_t index = 1; index < needs.size(); ++index) {
      const Name name = name_at(index);
      if (!leads_back(name) && std::ranges::any_of(needs[index], leads_back)) leading_back.push_back(name);
    }
  }
  return std::ranges::all_of(needs.front(), leads_back) ? needs.size() : 0;
}

std::vector<Name> BatchChecker::unbound_names(const Task& task) {
  const std::size_t diagnostics = diagnostics_.size();
  const sched::Arena::Mark mark = result_.arena.mark();
  Notes& before = *notes_;
  write_to(*result_.arena.make<Notes>(*task.ast, task.definitions, result_.arena));
  resolve_names(task.definitions.front().term);
  // Resolving names makes no types.
  write_to(before);
  result_.arena.rewind(mark);
  std::vector<Name> names = unbound_terms_;
  forget(diagnostics);
  return names;
}

void BatchChecker::forget(std::size_t diagnostics) {
  diagnostics_.erase(diagnostics_.begin() + static_cast<std::ptrdiff_t>(diagnostics), diagnostics_.end());
  reset_statement();
}

}  // namespace hopacsota::core::infer
