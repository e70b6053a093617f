// An arm with several alternatives would be evaluated once for each. Some dialects share its code instead:
//
//   match v with | A x | B x => e      becomes      inl shared x = join e in match v with | A x | B x => shared x

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {

TermId Parser::match_with_joined_alternatives(Range at, TermId subject, std::vector<Clause> arms) {
  std::vector<std::pair<Name, TermId>> functions;
  for (Clause& arm : arms) {
    constexpr std::array atoms = {TermKind::literal, TermKind::variable, TermKind::symbol, TermKind::unit};
    std::vector<Identifier> variables;
    if (ast_.kind(arm.pattern) != PatternKind::either || std::ranges::count(atoms, ast_.kind(arm.body)) != 0 ||
        !gather_plain_variables(arm.pattern, variables))
      continue;
    const Range body_at = ast_.range(arm.body);
    PatternId parameter = variables.empty() ? add(body_at, UnitPattern{}) : PatternId::none;
    TermId argument = variables.empty() ? add(body_at, Unit{}) : TermId::none;
    for (const Identifier& each : variables) {
      const PatternId bound = add(each.at, VariablePattern{each.name});
      const TermId passed = variable(each);
      parameter = parameter == PatternId::none ? bound : add(each.at, PairPattern{parameter, bound});
      argument = argument == TermId::none ? passed : add(each.at, Pair{argument, passed});
    }
    // No program can spell this name.
    const Name name(names_, fmt::format(" arm {}", functions.size()));
    const TermId body = add(body_at, JoinPoint{arm.body});
    functions.emplace_back(name, add(body_at, Function{keep_one(Clause{parameter, body})}));
    arm.body = add(body_at, Apply{variable({name, body_at}), argument});
  }
  TermId result = add(at, Match{subject, ast_.add_list<Clause>(arms)});
  for (const auto& [name, function] : std::views::reverse(functions))
    result = add(at, Match{function, keep_one(Clause{add(at, VariablePattern{name}), result})});
  return result;
}

bool Parser::gather_plain_variables(PatternId id, std::vector<Identifier>& variables) {
  const auto visit = [&](PatternId part) {
    return stack_.deeper([&] { return gather_plain_variables(part, variables); });
  };
  switch (ast_.kind(id)) {
    case PatternKind::variable: {
      const Name name = ast_.get<VariablePattern>(id).name;
      if (std::ranges::count(variables, name, &Identifier::name) == 0) variables.push_back({name, ast_.range(id)});
      return true;
    }
    case PatternKind::unit:
    case PatternKind::wildcard:
    case PatternKind::symbol:
    case PatternKind::literal: return true;
    case PatternKind::dyn: return visit(ast_.get<DynPattern>(id).inner);
    case PatternKind::union_case:
      return ast_.get<CasePattern>(id).module == TypeId::none && visit(ast_.get<CasePattern>(id).payload);
    case PatternKind::pair: return visit(ast_.get<PairPattern>(id).first) && visit(ast_.get<PairPattern>(id).second);
    case PatternKind::either: return visit(ast_.get<OrPattern>(id).left) && visit(ast_.get<OrPattern>(id).right);
    case PatternKind::both: return visit(ast_.get<AndPattern>(id).left) && visit(ast_.get<AndPattern>(id).right);
    case PatternKind::array: return std::ranges::all_of(ast_[ast_.get<ArrayPattern>(id).elements], visit);
    case PatternKind::record:
      return std::ranges::all_of(ast_[ast_.get<RecordPattern>(id).fields], visit, &FieldPattern::pattern);
    default: return false;
  }
}

}  // namespace hopacsota::core::syntax
