// Recursion that the source does not mark. A definition is first checked as it stands, so one that means an earlier
// function of its own name is not recursive. Only if it then names what is not bound is it taken as the first of a
// recursive block, which runs to the last definition that it names.

#include <algorithm>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

std::size_t Checker::define_inferring_recursion(std::span<const syntax::Statement> statements) {
  const Definition& first = (*ast_)[statements.front().definitions].front();
  const std::size_t diagnostics = package_.diagnostics.size();
  if (define_terms({&first}, false, true)) return 1;
  forget(first, diagnostics);
  const Group group = recursive_group(statements);
  if (group.empty()) {
    define_terms({&first}, false);
    return 1;
  }
  allow_visits(first, *group.back());
  define_terms(group, true);
  return group.size();
}

Checker::Group Checker::recursive_group(std::span<const syntax::Statement> statements) {
  constexpr std::size_t most_followers = 64;
  Group group = {&(*ast_)[statements.front().definitions].front()};
  std::vector<std::vector<Name>> needs = {unbound_names(*group.front())};
  std::vector<Name> missing = needs.front();
  std::erase(missing, group.front()->name.name);
  while (!missing.empty()) {
    const bool is_next_a_term =
        group.size() < statements.size() && statements[group.size()].kind == syntax::StatementKind::term;
    if (!is_next_a_term || group.size() > most_followers) {
      // Its errors are then about the other names alone.
      group.resize(std::ranges::count(needs.front(), group.front()->name.name) != 0 ? 1 : 0);
      return group;
    }
    group.push_back(&(*ast_)[statements[group.size()].definitions].front());
    needs.push_back(unbound_names(*group.back()));
    std::erase(missing, group.back()->name.name);
  }
  std::vector<Name> leading_back = {group.front()->name.name};
  const auto leads_back = [&](Name name) { return std::ranges::count(leading_back, name) != 0; };
  for (std::size_t known = 0; known != leading_back.size();) {
    known = leading_back.size();
    for (std::size_t index = 1; index < group.size(); ++index) {
      const Name name = group[index]->name.name;
      if (!leads_back(name) && std::ranges::any_of(needs[index], leads_back)) leading_back.push_back(name);
    }
  }
  return std::ranges::all_of(needs.front(), leads_back) ? group : Group();
}

std::vector<Name> Checker::unbound_names(const Definition& definition) {
  const std::size_t diagnostics = package_.diagnostics.size();
  resolve_names(definition.term);
  std::vector<Name> names = unbound_terms_;
  forget(definition, diagnostics);
  return names;
}

void Checker::forget(const Definition& definition, std::size_t diagnostics) {
  package_.diagnostics.erase(package_.diagnostics.begin() + static_cast<std::ptrdiff_t>(diagnostics),
                             package_.diagnostics.end());
  // A definition's terms are the last that were added before its root.
  for (auto id = static_cast<std::size_t>(definition.term) + 1;
       id-- > 0 && ast_->range(static_cast<TermId>(id)).begin >= definition.at.begin;)
    file_->terms_[id] = {};
  reset_statement();
}

}  // namespace hopacsota::core::infer
