// A function of many curried parameters. Closures are flat, so each step would copy all the arguments before it.
// Instead each adds its own to a list, which is all that the next captures, and the last step takes the list apart.
// A walk meets the arguments in the same order either way.

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {

/// One that only names its argument, perhaps after `dyn`.
std::optional<Lowering::Parameter> Lowering::plain_parameter(syntax::TermId id) const {
  if (ast_->kind(id) != syntax::TermKind::function) return std::nullopt;
  const auto clauses = (*ast_)[ast_->get<syntax::Function>(id).clauses];
  if (clauses.size() != 1) return std::nullopt;
  Parameter parameter{clauses[0].body};
  syntax::PatternId pattern = bare(clauses[0].pattern);
  if (ast_->kind(pattern) == syntax::PatternKind::dyn) {
    parameter.dyn = pattern;
    pattern = bare(ast_->get<syntax::DynPattern>(pattern).inner);
  }
  if (ast_->kind(pattern) == syntax::PatternKind::variable) {
    parameter.name = ast_->get<syntax::VariablePattern>(pattern).name;
  } else if (ast_->kind(pattern) != syntax::PatternKind::wildcard) {
    return std::nullopt;
  }
  return parameter;
}

bool Lowering::has_many_parameters(syntax::TermId id) const {
  // Short of this, a function's captures are as written, which the builtins that list them can tell.
  constexpr std::size_t many = 32;
  syntax::TermId inner = id;
  for (std::size_t count = 0; count < many; ++count) {
    if (ast_->kind(inner) != syntax::TermKind::function) return false;
    inner = (*ast_)[ast_->get<syntax::Function>(inner).clauses].front().body;
  }
  for (std::size_t count = 0; count < many; ++count) {
    const std::optional<Parameter> parameter = plain_parameter(id);
    if (!parameter) return false;
    id = parameter->body;
  }
  return true;
}

TermId Lowering::curried(syntax::TermId id, const std::function<TypeId()>& annotation) {
  struct Step {
    Parameter parameter;
    SpanId at;
    TypeId annotation;
    TermSlot argument;
    TermSlot list;
  };
  const Block block(*this);
  std::vector<Step> steps;
  while (const std::optional<Parameter> parameter = plain_parameter(id)) {
    const SpanId at = span(id);
    frames_.open();
    const infer::Note* note = notes_->note(id);
    const TypeId whole = steps.empty() ? annotation() : note != nullptr ? type(at, note->annotation) : TypeId::none;
    const TermSlot argument = bind_term({});
    steps.push_back({*parameter, at, whole, argument, bind_term({})});
    id = parameter->body;
  }

  const Level first = frames_.levels().terms;
  for (const Step& step : steps) bind_term(step.parameter.name);
  const std::size_t mentions = frames_.mention_count();
  TermId next = term(id);
  const std::vector<bool> is_used = frames_.mentioned_terms(mentions, first, steps.size());
  const Step& last = steps.back();
  const TermId miss = add<PatternMiss>(last.at, last.list);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (is_used[index])
      next = add<TestPair>(last.at, Test{last.list, next, miss}, last.list, static_cast<TermSlot>(first + index));
  }

  for (std::size_t index = steps.size(); index-- > 0;) {
    const Step& step = steps[index];
    TermId so_far = index == 0 ? add<Unit>(step.at) : add<Variable>(step.at, steps[index - 1].list);
    if (is_used[index]) so_far = add<Pair>(step.at, so_far, add<Variable>(step.at, step.argument));
    next = add<Let>(step.at, step.list, so_far, next);
    if (step.parameter.dyn) {
      const SpanId at = span(*step.parameter.dyn);
      const TermId value =
          add<BuiltinCall>(at, Builtin::dyn, true, list(Few<TermId>{add<Variable>(at, step.argument)}));
      next = add<Let>(at, step.argument, value, next);
    }
    next = close_function(step.at, next, step.annotation);
  }
  return next;
}

}  // namespace hopacsota::core::lowered
