// Compiles patterns to chains of tests, each with a term for a match and one for a miss.
//
// A test on a run-time value evaluates both of its terms, one after the other and in one frame. So no two clauses share
// a slot, and the variables of every body lie above those of all patterns.

#include <algorithm>

#include "core/base/name_index.h"
#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {
namespace {

using syntax::PatternKind;

template <class Bindings>
auto* find_named(Bindings& bindings, Name name) {
  const auto found = std::find_if(bindings.begin(), bindings.end(), [&](auto& each) { return each.name == name; });
  return found == bindings.end() ? nullptr : &*found;
}

}  // namespace

struct Lowering::ClauseVariables {
  Few<Bound> terms;
  Few<Bound> types;
  /// The slots for parts that have no name. The tests use them up.
  Few<TermSlot> spare;
  NameIndex index;

  std::uint32_t find_term(Name name) { return index.find(terms, name, &Bound::name); }
  TermSlot slot_of(Name name) { return static_cast<TermSlot>(terms[find_term(name)].level); }
};

TermId Lowering::match(syntax::TermId id) {
  const auto& node = ast_->get<syntax::Match>(id);
  const auto arms = (*ast_)[node.clauses];
  const SpanId at = span(id);
  const Block block(*this);
  if (arms.empty() && top_down_) {
    const TermId result = add<TypeArgument>(at, type(at, notes_->note(id)->annotation));
    const TermId message =
        add<Constant>(at, Literal::of_string(Name(context_.names, "unreachable: a match with no arms was reached")));
    return add<BuiltinCall>(at, Builtin::fail_with, true, list(Few<TermId>{result, message}));
  }
  if (arms.size() == 1 && ast_->kind(bare(arms[0].pattern)) == PatternKind::variable) {
    return binding(at, ast_->get<syntax::VariablePattern>(bare(arms[0].pattern)).name, node.subject, arms[0].body);
  }
  const TermId value = term(node.subject);
  const TermSlot slot = bind_term({});
  return add<Let>(at, slot, value, clauses(at, slot, arms));
}

syntax::PatternId Lowering::bare(syntax::PatternId pattern) const {
  while (top_down_ && ast_->kind(pattern) == PatternKind::annotate) {
    pattern = ast_->get<syntax::AnnotatePattern>(pattern).inner;
  }
  return pattern;
}

TermId Lowering::function_body(SpanId at, std::span<const syntax::Clause> arms) {
  const syntax::PatternId pattern = bare(arms[0].pattern);
  if (ast_->kind(pattern) != PatternKind::variable) return clauses(at, bind_term({}), arms);
  bind_term(ast_->get<syntax::VariablePattern>(pattern).name);
  return term(arms[0].body);
}

TermId Lowering::clauses(SpanId at, TermSlot subject, std::span<const syntax::Clause> arms) {
  // What a clause that nothing reaches mentions is not captured.
  boost::container::small_vector<ClauseVariables, 2> variables;
  while (variables.size() < arms.size()) {
    const syntax::PatternId pattern = arms[variables.size()].pattern;
    if (!declare(pattern, variables.emplace_back())) break;
  }
  TermId next = add<PatternMiss>(at, subject);
  for (std::size_t index = variables.size(); index-- > 0;) next = clause(arms[index], variables[index], subject, next);
  return next;
}

/// The parts are met from right to left, which is therefore the order in which a closure captures their variables.
bool Lowering::declare(syntax::PatternId id, ClauseVariables& variables) {
  const auto inner = [&](syntax::PatternId pattern) {
    return context_.stack.deeper([&] { return declare(pattern, variables); });
  };
  const auto part = [&](syntax::PatternId pattern) {
    if (ast_->kind(pattern) != PatternKind::variable) variables.spare.push_back(bind_term({}));
    return inner(pattern);
  };
  switch (ast_->kind(id)) {
    case PatternKind::wildcard: return false;
    case PatternKind::unit:
    case PatternKind::symbol:
    case PatternKind::literal:
    case PatternKind::default_literal: break;
    case PatternKind::dyn: return part(ast_->get<syntax::DynPattern>(id).inner);
    case PatternKind::annotate: return inner(ast_->get<syntax::AnnotatePattern>(id).inner) || !top_down_;
    case PatternKind::guard: inner(ast_->get<syntax::GuardPattern>(id).inner); break;
    case PatternKind::union_case: part(ast_->get<syntax::CasePattern>(id).payload); break;
    case PatternKind::nominal: part(ast_->get<syntax::NominalPattern>(id).inner); break;
    case PatternKind::variable: {
      const Name name = ast_->get<syntax::VariablePattern>(id).name;
      if (variables.find_term(name) == NameIndex::none) variables.terms.push_back({name, frames_.fresh(Sort::term)});
      return false;
    }
    case PatternKind::pair:
      part(ast_->get<syntax::PairPattern>(id).second);
      part(ast_->get<syntax::PairPattern>(id).first);
      break;
    case PatternKind::either: {
      const bool right_can_miss = inner(ast_->get<syntax::OrPattern>(id).right);
      return inner(ast_->get<syntax::OrPattern>(id).left) && right_can_miss;
    }
    case PatternKind::both: {
      const bool right_can_miss = inner(ast_->get<syntax::AndPattern>(id).right);
      return inner(ast_->get<syntax::AndPattern>(id).left) || right_can_miss;
    }
    case PatternKind::exists:
      for (const Name name : names(ast_->get<syntax::ExistsPattern>(id).variables)) {
        if (find_named(variables.types, name) == nullptr) variables.types.push_back({name, frames_.fresh(Sort::type)});
      }
      part(ast_->get<syntax::ExistsPattern>(id).inner);
      break;
    case PatternKind::record: {
      const auto fields = (*ast_)[ast_->get<syntax::RecordPattern>(id).fields];
      for (auto field = fields.rbegin(); field != fields.rend(); ++field) part(field->pattern);
      break;
    }
    case PatternKind::array: {
      const auto elements = (*ast_)[ast_->get<syntax::ArrayPattern>(id).elements];
      std::for_each(elements.rbegin(), elements.rend(), part);
    }
  }
  return true;
}

TermId Lowering::clause(const syntax::Clause& clause, ClauseVariables& variables, TermSlot subject, TermId on_miss) {
  const Block block(*this);
  for (const Bound& each : variables.types) types_.bind(each.name, each.level);
  syntax::PatternId pattern = clause.pattern;
  TermId body = TermId::none;
  {
    const Block inner(*this);
    for (const Bound& each : variables.terms) terms_.bind(each.name, {each.level});
    body = term(clause.body);
    if (ast_->kind(pattern) == PatternKind::guard) {
      const auto& guard = ast_->get<syntax::GuardPattern>(pattern);
      const TermId condition = term(guard.condition);
      body = add<Branch>(span(pattern), condition, body, on_miss);
      pattern = guard.inner;
    }
  }
  return test(pattern, variables, {subject, body, on_miss});
}

TermId Lowering::test(syntax::PatternId id, ClauseVariables& variables, Test step) {
  return context_.stack.deeper([&] { return dispatch(id, variables, step); });
}

TermSlot Lowering::part(syntax::PatternId id, ClauseVariables& variables, Test& step) {
  if (ast_->kind(id) == PatternKind::variable) return variables.slot_of(ast_->get<syntax::VariablePattern>(id).name);
  const TermSlot slot = variables.spare.back();
  variables.spare.pop_back();
  step.on_match = test(id, variables, {slot, step.on_match, step.on_miss});
  return slot;
}

TermId Lowering::dispatch(syntax::PatternId id, ClauseVariables& variables, Test step) {
  if (ast_->kind(id) == PatternKind::wildcard) return step.on_match;
  const SpanId at = span(id);
  switch (ast_->kind(id)) {
    case PatternKind::wildcard:
    case PatternKind::guard: break;
    case PatternKind::unit: return add<TestUnit>(at, step);
    case PatternKind::symbol: return add<TestSymbol>(at, step, ast_->get<syntax::SymbolPattern>(id).name);
    case PatternKind::record: return record_test(at, ast_->get<syntax::RecordPattern>(id), variables, step);
    case PatternKind::array: return array_test(at, ast_->get<syntax::ArrayPattern>(id), variables, step);
    case PatternKind::literal:
      return add<TestLiteral>(at, step, add<Constant>(at, ast_->get<syntax::LiteralPattern>(id).value));
    case PatternKind::default_literal:
      return add<TestLiteral>(
          at, step, number(at, ast_->get<syntax::DefaultLiteralPattern>(id).text, type(at, notes_->annotation(id))));
    case PatternKind::variable:
      return add<Let>(at, variables.slot_of(ast_->get<syntax::VariablePattern>(id).name),
                      add<Variable>(at, step.subject), step.on_match);
    case PatternKind::dyn: {
      const TermSlot slot = part(ast_->get<syntax::DynPattern>(id).inner, variables, step);
      const TermId value = add<BuiltinCall>(at, Builtin::dyn, true, list(Few<TermId>{add<Variable>(at, step.subject)}));
      return add<Let>(at, slot, value, step.on_match);
    }
    case PatternKind::union_case: {
      const auto& node = ast_->get<syntax::CasePattern>(id);
      const TermSlot payload = part(node.payload, variables, step);
      return add<TestCase>(at, step, node.name, payload);
    }
    case PatternKind::exists: {
      const auto& node = ast_->get<syntax::ExistsPattern>(id);
      const TermSlot value = part(node.inner, variables, step);
      const List<TypeSlot> types = list((*ast_)[node.variables], [&](syntax::TypeParameterId variable) {
        return static_cast<TypeSlot>(find_named(variables.types, (*ast_)[variable].name.name)->level);
      });
      return add<TestExists>(at, step, types, value);
    }
    case PatternKind::annotate: {
      const auto& node = ast_->get<syntax::AnnotatePattern>(id);
      step.on_match = test(node.inner, variables, step);
      return top_down_ ? step.on_match : add<TestType>(at, step, type(node.type));
    }
    case PatternKind::pair: {
      const TermSlot second = part(ast_->get<syntax::PairPattern>(id).second, variables, step);
      const TermSlot first = part(ast_->get<syntax::PairPattern>(id).first, variables, step);
      return add<TestPair>(at, step, first, second);
    }
    case PatternKind::either:
      step.on_miss = test(ast_->get<syntax::OrPattern>(id).right, variables, step);
      return test(ast_->get<syntax::OrPattern>(id).left, variables, step);
    case PatternKind::both:
      step.on_match = test(ast_->get<syntax::AndPattern>(id).right, variables, step);
      return test(ast_->get<syntax::AndPattern>(id).left, variables, step);
    case PatternKind::nominal: {
      const auto& node = ast_->get<syntax::NominalPattern>(id);
      const TermSlot inner = part(node.inner, variables, step);
      return add<TestNominal>(at, step, type(node.nominal), inner);
    }
  }
  return step.on_match;
}

TermId Lowering::record_test(SpanId at, const syntax::RecordPattern& node, ClauseVariables& variables, Test step) {
  const auto fields = (*ast_)[node.fields];
  Few<FieldBinding> bindings(fields.size());
  for (std::size_t index = fields.size(); index-- > 0;) {
    bindings[index] = {field_name(fields[index].field), part(fields[index].pattern, variables, step)};
  }
  return add<TestRecord>(at, step, list(bindings));
}

TermId Lowering::array_test(SpanId at, const syntax::ArrayPattern& node, ClauseVariables& variables, Test step) {
  const auto elements = (*ast_)[node.elements];
  const TermId array = add<Variable>(at, step.subject);
  const auto call = [&](Builtin builtin, TermId first, TermId second) {
    return add<BuiltinCall>(at, builtin, true, list(Few<TermId>{first, second}));
  };
  Few<TermSlot> slots(elements.size());
  for (std::size_t index = elements.size(); index-- > 0;) slots[index] = part(elements[index], variables, step);
  for (std::size_t index = elements.size(); index-- > 0;) {
    const TermId element = call(Builtin::array_index, array, add<Constant>(at, Literal{Primitive::i32, index}));
    step.on_match = add<Let>(at, slots[index], element, step.on_match);
  }
  const TermId length =
      call(Builtin::array_length, add<TypeArgument>(at, add<PrimitiveType>(at, Primitive::u64)), array);
  const TermId fits = call(Builtin::equal, length, add<Constant>(at, Literal{Primitive::u64, elements.size()}));
  return add<Branch>(at, fits, step.on_match, step.on_miss);
}

}  // namespace hopacsota::core::lowered
