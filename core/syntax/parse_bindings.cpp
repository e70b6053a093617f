#include <fmt/core.h>

// `inl`, `let` and `fun`, and the functions and join points that they stand for.

#include <ranges>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {

void Parser::statements(Column start, Pending<Step>& steps) {
  Range last;
  do {
    const Offset begin = here();
    if (accept(TokenKind::keyword_open)) {
      const List<Identifier> path = module_path();
      steps.add({.kind = TermKind::open, .at = since(begin), .path = path});
    } else {
      steps.add(binding_step());
    }
    last = since(begin);
  } while (column() == start && starts_statement());

  const bool has_in = accept_from(start, TokenKind::keyword_in);
  const Offset begin = here();
  TermId value = TermId::none;
  if (has_in) {
    value = term();
  } else if (column() == start) {
    value = expression();
  } else if (column() > start && starts_line(*next_)) {
    fail_on_leftover();
  } else if (column() > start && !is(TokenKind::close_round)) {
    expected("`in` or a new line");
  } else if (dialect_.has_loose_layout) {
    steps.add({TermKind::sequence, last, add(last, Unit{})});
    return;
  } else {
    const bool is_ragged = !is(TokenKind::end_of_block) && starts_line(*next_);
    fail(ErrorCode::absent_result, last, "this statement ends its block, so the block has no value",
         is_ragged ? fmt::format("the code at {} starts further left, so it is outside the block", position(here()))
                   : "put an expression below it, in the same column");
  }
  steps.add({TermKind::sequence, since(begin), value});
}

Parser::Step Parser::binding_step() {
  const Binding first = binding(false);
  if (!first.is_recursive) {
    if (is(TokenKind::keyword_and))
      fail(ErrorCode::stray_and, next_->at, "this `and` follows no `inl rec` or `let rec`");
    return {TermKind::match, first.at, first.value, first.pattern};
  }
  Pending<RecursiveBinding> bindings(*this);
  for (Binding each = first;; each = binding(true)) {
    bindings.add({{ast_.get<VariablePattern>(each.pattern).name, ast_.range(each.pattern)}, each.value});
    if (!accept(TokenKind::keyword_and)) break;
  }
  require_distinct(
      bindings.view(), [](const RecursiveBinding& each) { return each.name; },
      "`{}` is defined twice in one recursive group");
  return {.kind = TermKind::recursive, .at = since(first.at.begin), .bindings = keep(bindings)};
}

TermId Parser::fold_steps(const Pending<Step>& steps) {
  TermId next = steps.view().back().value;
  for (const Step& step : std::views::reverse(steps.view().first(steps.size() - 1))) {
    switch (step.kind) {
      case TermKind::match: next = add(step.at, Match{step.value, keep_one(Clause{step.pattern, next})}); break;
      case TermKind::recursive: next = add(step.at, Recursive{step.bindings, next}); break;
      case TermKind::open: next = add(step.at, Open{step.path, next}); break;
      default: next = add(since(step.at.begin), Sequence{step.value, next}); break;
    }
  }
  return next;
}

Parser::Binding Parser::binding(bool continues) {
  const Offset begin = here();
  const bool is_let = accept(TokenKind::keyword_let);
  if (!is_let && !accept(TokenKind::keyword_inl)) expected("`inl` or `let`");
  const bool is_recursive = continues || accept(TokenKind::keyword_rec);
  const PatternId target = parameter();
  Pending<TypeParameterId> types(*this);
  if (is(TokenKind::keyword_forall)) quantifier(types);
  // A recursive function's parameters cannot hide its name.
  Pending<PatternId> target_and_parameters(*this);
  target_and_parameters.add(target);
  Pending<PatternId> parameters(*this);
  for (PatternId each = optional_parameter(); each != PatternId::none; each = optional_parameter())
    parameters.add(each);
  TermId value = function_body(Sign::equals);

  const bool is_named = ast_.kind(target) == PatternKind::variable;
  const Name name = is_named ? ast_.get<VariablePattern>(target).name : Name();
  if (!is_recursive && types.size() == 0 && parameters.size() == 0) {
    if (!is_named) check_bound_names(target_and_parameters.view());
    return {since(begin), target, is_function(value) ? shape_function(value, is_let, name) : value, false};
  }
  if (!is_named) {
    fail(ErrorCode::malformed_definition, ast_.range(target), "a function takes a name here, not a pattern",
         is_recursive ? "" : "to bind one pattern of several words, put brackets around it");
  }
  check_bound_names(is_recursive ? target_and_parameters.view() : parameters.view());
  value = abstract(shape_function(value, is_let, name), types, parameters, is_let);
  if (!is_function(value))
    fail_about(ErrorCode::malformed_definition, {name, ast_.range(target)},
               "`{}` is recursive, so it must be a function");
  return {since(begin), target, value, is_recursive};
}

TermId Parser::lambda() {
  Pending<TypeParameterId> types(*this);
  Pending<PatternId> parameters(*this);
  if (accept(TokenKind::keyword_fun)) {
    parameters.add(parameter());
  } else {
    quantifier(types);
  }
  for (PatternId each = optional_parameter(); each != PatternId::none; each = optional_parameter())
    parameters.add(each);
  const TermId body = function_body(Sign::fat_arrow);
  check_bound_names(parameters.view());
  return abstract(body, types, parameters, false);
}

TermId Parser::function_body(Sign sign) {
  const TypeId annotated = accept(Sign::colon) ? annotation() : TypeId::none;
  const Range sign_at = next_->at;
  expect(sign);
  TermId body = optional_term();
  if (body == TermId::none) body = add(sign_at, MissingBody{});
  return annotated == TypeId::none ? body : add(ast_.range(body), Annotate{body, annotated});
}

TermId Parser::abstract(TermId body, const Pending<TypeParameterId>& types, const Pending<PatternId>& parameters,
                        bool is_let) {
  for (const PatternId each : std::views::reverse(parameters.view())) {
    const Range at = ast_.range(each);
    body = add(since(at.begin), Function{keep_one(Clause{is_let ? add(at, DynPattern{each}) : each, body})});
  }
  for (const TypeParameterId each : std::views::reverse(types.view()))
    body = add(since(ast_[each].name.at.begin), Forall{each, body});
  return body;
}

// Functions that are a definition's whole body count as more of its parameters, so the join point of a `let` goes below
// them, and a join point that is there already takes the definition's name.
TermId Parser::shape_function(TermId id, bool is_let, Name name) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return shape_function(id, is_let, name); });
  const Range at = ast_.range(id);
  if (ast_.kind(id) == TermKind::forall) {
    const Forall forall = ast_.get<Forall>(id);
    return add(at, Forall{forall.parameter, shape_function(forall.body, is_let, name)});
  }
  if (ast_.kind(id) != TermKind::function) return join_point(id, is_let, name);

  const List<Clause> clauses = ast_.get<Function>(id).clauses;
  Clause clause = ast_[clauses].front();
  if (clauses.size == 1) {
    clause.body = shape_function(clause.body, is_let, name);
  } else {
    // No program can spell this name.
    const Name argument(names_, " arg");
    clause.pattern = add(at, VariablePattern{argument});
    clause.body = join_point(add(at, Match{variable({argument, at}), clauses}), is_let, name);
  }
  if (is_let) clause.pattern = add(ast_.range(clause.pattern), DynPattern{clause.pattern});
  return add(at, Function{keep_one(clause)});
}

TermId Parser::join_point(TermId body, bool is_required, Name name) {
  if (ast_.kind(body) != TermKind::join_point)
    return is_required ? add(ast_.range(body), JoinPoint{body, {}, name}) : body;
  JoinPoint named = ast_.get<JoinPoint>(body);
  named.name = name;
  return add(ast_.range(body), named);
}

}  // namespace hopacsota::core::syntax
