// The types of top-down terms. Records, patterns and bindings have files of their own.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

using syntax::TermKind;

const Type* Checker::term(TermId id, const Type* expected, Use use) {
  ++work_.inferred_terms;
  return stack_.deeper([&] { return dispatch(id, expected, use); });
}

const Type* Checker::dispatch(TermId id, const Type* expected, Use use) {
  const Range at = ast_->range(id);
  switch (ast_->kind(id)) {
    case TermKind::unit: return fit(at, expected, store_.unit());
    case TermKind::variable: return variable(id, expected, use);
    case TermKind::literal: return fit(at, expected, store_.primitive(ast_->get<syntax::Constant>(id).value.type));
    case TermKind::default_literal: return note(id).annotation = number(at, expected);
    case TermKind::symbol: return fit(at, expected, store_.named(Shape::symbol, ast_->get<syntax::Symbol>(id).name));
    case TermKind::match: return match(id, expected);
    case TermKind::function: return function(id, expected);
    case TermKind::exists: return exists(id, expected);
    case TermKind::record: return record(id, expected);
    case TermKind::join_point: return join_point(id, expected);
    case TermKind::open: return open(id, expected);
    case TermKind::apply: return application(id, expected, use);
    case TermKind::branch: return branch(id, expected);
    case TermKind::pair: return pair(id, expected);
    case TermKind::mutable_set: return mutable_set(id, expected);
    case TermKind::macro: return macro(id, expected);
    case TermKind::array: return array(id, expected);
    case TermKind::recursive: {
      const auto& node = ast_->get<syntax::Recursive>(id);
      const auto bindings = (*ast_)[node.bindings];
      const TypeList types = recursive_bindings(bindings);
      const Scopes::Block block(scopes_);
      for (std::size_t index = 0; index < types.size(); ++index) {
        scopes_.bind(Space::term, bindings[index].name.name, {types[index]});
      }
      return term(node.next, expected);
    }
    case TermKind::annotate: {
      const auto& node = ast_->get<syntax::Annotate>(id);
      return term(node.value, fit(ast_->range(node.type), expected, type(node.type, Wildcards::allowed)));
    }
    case TermKind::sequence:
      term(ast_->get<syntax::Sequence>(id).first, store_.unit());
      return term(ast_->get<syntax::Sequence>(id).next, expected);
    case TermKind::builtin: return builtin(id, expected);
    case TermKind::real:
    case TermKind::missing_body: resolve_names(id); return or_fresh(expected);
    case TermKind::forall:
      return report(ErrorCode::misplaced_form, at, "in top-down code, a forall must be bound to a name");
    case TermKind::type_argument:
    case TermKind::typecase: break;
  }
  return report(ErrorCode::misplaced_form, at, "this is bottom-up code: put it under `real`");
}

const Type* Checker::annotated(TermId id, const Type* type) {
  return note(id).annotation = require_known(ast_->range(id), type);
}

const Type* Checker::variable(TermId id, const Type* expected, Use use) {
  const auto& node = ast_->get<syntax::Variable>(id);
  const Meaning meaning = look_up(id);
  const Type* type = type_of(meaning);
  if (type == nullptr) {
    type = report(ErrorCode::wrong_sort_of_name, ast_->range(id),
                  fmt::format("`{}` is bottom-up, so it has no type: use it under `real`", node.name.text()));
  }
  if (scopes_.is_ambiguous(meaning.global)) {
    type = report(ErrorCode::name_clash, ast_->range(id),
                  fmt::format("two opened modules have a case `{0}`: name one, as in `module.{0}`", node.name.text()));
  }
  if (!node.instantiates && type->shape != Shape::module) return fit(ast_->range(id), expected, type);
  if (meaning.local.pending != nullptr) meaning.local.pending->mentions.push_back(&note(id));
  return mention(id, node.name, type, expected, use);
}

/// Uses a name: its foralls are applied to unknowns.
const Type* Checker::mention(TermId id, Name name, const Type* type, const Type* expected, Use use) {
  const Range at = ast_->range(id);
  type = resolve(type);
  if (type->shape == Shape::module && use != Use::head) {
    type = report(ErrorCode::wrong_sort_of_name, at, fmt::format("`{}` is a module: pick a member", name.text()));
  }
  if (type->shape != Shape::forall) return fit(at, expected, type);
  TypeList variables;
  for (; type->shape == Shape::forall; type = solved(type->parts[1])) variables.push_back(type->parts[0]);
  const Types arguments = note(id).type_arguments = store_.arena().copy(fresh_for(view(variables)));
  for (const Type* argument : arguments) require_known(at, argument);
  return fit(at, expected, store_.substitute(type, view(variables), arguments));
}

const Type* Checker::application(TermId id, const Type* expected, Use use) {
  const auto& node = ast_->get<syntax::Apply>(id);
  const Range at = ast_->range(id);
  if (const Type* field = drafts_.empty() ? nullptr : field_of_draft(node)) return fit(at, expected, field);
  const Type* callee = infer(node.function, Use::head);
  // A nominal is applied as what it wraps.
  while (callee->shape == Shape::nominal || callee->shape == Shape::apply) {
    const Spine spine = unifier_.spine(callee);
    const Nominal* nominal = spine.head->shape == Shape::nominal ? &as_nominal(spine.head->nominal) : nullptr;
    if (nominal == nullptr || nominal->is_union || nominal->parameters.size() != spine.arguments.size()) {
      callee = report_not("a function, a record or a nominal around one", at, callee);
    } else {
      callee = resolve(store_.substitute(nominal->body, nominal->parameters, view(spine.arguments)));
    }
  }
  switch (callee->shape) {
    case Shape::module: return module_member(id, *callee->module, expected, use);
    case Shape::record: return fit(at, expected, field_of(callee, node.argument, at));
    case Shape::layout: return fit(at, expected, field_of(resolve(callee->parts[0]), node.argument, at));
    case Shape::error: term(node.argument, callee); return fit(at, expected, callee);
    case Shape::function: break;
    default: {
      const Type* wanted = store_.function(fresh(), or_fresh(expected));
      fit(ast_->range(node.function), wanted, callee);
      callee = wanted;
    }
  }
  const Type* result = fit(ast_->range(node.function), expected, callee->parts[1]);
  term(node.argument, callee->parts[0]);
  return result;
}

const Type* Checker::module_member(TermId id, const Module& module, const Type* expected, Use use) {
  const Range at = ast_->range(id);
  const Name name = symbol_of(ast_->get<syntax::Apply>(id).argument);
  if (!name) return fit(at, expected, store_.error());
  const Global* member = find_member(module, ast_->get<syntax::Apply>(id).function, name, at);
  if (member == nullptr) return fit(at, expected, store_.error());
  if (const Type* type = type_of(*member)) return mention(id, name, type, expected, use);
  // A bottom-up member can be passed along to bottom-up code, and nothing else.
  if (use == Use::whole) return fit(at, expected, symbol("<real>"));
  return report(ErrorCode::wrong_sort_of_name, at,
                fmt::format("`{}` is bottom-up, so it has no type: use it under `real`", name.text()));
}

const Type* Checker::function(TermId id, const Type* expected) {
  const Type* whole = annotated(id, as_shape(ast_->range(id), expected, Shape::function, 2));
  for (const syntax::Clause& each : (*ast_)[ast_->get<syntax::Function>(id).clauses]) {
    clause(each, whole->parts[0], whole->parts[1]);
  }
  return whole;
}

const Type* Checker::match(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::Match>(id);
  const auto clauses = (*ast_)[node.clauses];
  if (clauses.empty()) return empty_match(id, expected);
  if (clauses.size() == 1 && ast_->kind(clauses[0].pattern) == syntax::PatternKind::variable) {
    const syntax::Identifier name{ast_->get<syntax::VariablePattern>(clauses[0].pattern).name,
                                  ast_->range(clauses[0].pattern)};
    const TermKind kind = ast_->kind(node.subject);
    Local bound{.draft = kind == TermKind::record ? update_draft(node.subject) : nullptr};
    if (bound.draft == nullptr) {
      bound.type =
          kind == TermKind::function || kind == TermKind::forall ? binding(name, node.subject) : infer(node.subject);
    }
    const Scopes::Block block(scopes_);
    scopes_.bind(Space::term, name.name, bound);
    return term(clauses[0].body, expected);
  }
  const Type* result = or_fresh(expected);
  const Type* subject = infer(node.subject);
  for (const syntax::Clause& each : clauses) clause(each, subject, result);
  return result;
}

/// It needs a union none of whose cases can have the subject's type.
const Type* Checker::empty_match(TermId id, const Type* expected) {
  const TermId written = ast_->get<syntax::Match>(id).subject;
  const Range at = ast_->range(written);
  const Type* subject = infer(written);
  const Type* head = unifier_.spine(subject).head;
  const Type* result = annotated(id, or_fresh(expected));
  if (head->shape != Shape::nominal || !as_nominal(head->nominal).is_union || unifier_.has_unsolved(subject)) {
    report_not("a union whose type is fully known", at, subject);
    return result;
  }
  const Nominal& nominal = as_nominal(head->nominal);
  const std::size_t equations = unifier_.equation_count();
  ++level_;
  for (std::size_t index = 0; index < nominal.body->parts.size(); ++index) {
    const Name name = nominal.body->fields()[index].name;
    if (std::ranges::count(nominal.generalized_cases, name) == 0 ||
        unifier_.unify(subject, open_case(nominal.body->parts[index]).result, true))
      report(ErrorCode::absent_arm, at, fmt::format("this may be a `{}`, so the match needs an arm", name.text()),
             subject);
    unifier_.forget_equations(equations);
  }
  --level_;
  return result;
}

const Type* Checker::branch(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::If>(id);
  const std::size_t equations = unifier_.equation_count();
  if (!node.equates_types) term(node.condition, store_.primitive(Primitive::boolean));
  if (node.on_false == TermId::none) {
    fit(ast_->range(id), expected, store_.unit());
    expected = store_.unit();
  }
  if (node.equates_types) {
    expected = or_fresh(expected);
    const auto sides = (*ast_)[ast_->get<syntax::BuiltinCall>(node.condition).arguments];
    const Type* left = type(ast_->get<syntax::TypeArgument>(sides[0]).type, Wildcards::refused);
    const Type* right = type(ast_->get<syntax::TypeArgument>(sides[1]).type, Wildcards::refused);
    if (!unifier_.unify(left, right, true)) report(unifier_.problem(left, right), ast_->range(node.condition));
  }
  const Type* result = term(node.on_true, expected);
  unifier_.forget_equations(equations);
  return node.on_false != TermId::none ? term(node.on_false, node.equates_types ? expected : result) : result;
}

/// Only evaluation checks a builtin against its arguments.
const Type* Checker::builtin(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::BuiltinCall>(id);
  if (!node.is_inferred) {
    resolve_names(id);
    return or_fresh(expected);
  }
  const Type* last = nullptr;
  for (const TermId argument : (*ast_)[node.arguments]) {
    if (ast_->kind(argument) == TermKind::type_argument) {
      resolve_names(argument);
    } else {
      last = infer(argument);
    }
  }
  // These two are operators.
  const Range at = ast_->range(id);
  if (node.builtin == Builtin::static_string_concat) return fit(at, expected, store_.primitive(Primitive::string));
  if (node.builtin != Builtin::layout_index || last == nullptr) return or_fresh(expected);
  return fit(at, expected, last->shape == Shape::layout ? last->parts[0] : report_not("a layout", at, last));
}

const Type* Checker::pair(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::Pair>(id);
  if (expected == nullptr) {
    const Type* first = infer(node.first);
    return store_.composite(Shape::pair, {first, infer(node.second)});
  }
  const Type* whole = as_shape(ast_->range(id), expected, Shape::pair, 2);
  term(node.first, whole->parts[0]);
  term(node.second, whole->parts[1]);
  return expected;
}

const Type* Checker::join_point(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::JoinPoint>(id);
  if (!node.backend) return annotated(id, term(node.body, expected));
  const Type* result = symbol("tuple_of_free_vars");
  if (rules_.dialect->backend_join_gives_number) {
    result = store_.composite(Shape::pair, {store_.primitive(Primitive::i32), result});
  }
  result = fit(ast_->range(id), expected, result);
  annotated(id, infer(node.body));
  return result;
}

const Type* Checker::exists(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::Exists>(id);
  const Range at = ast_->range(id);
  const Type* whole = resolve(or_fresh(expected));
  if (whole->shape != Shape::exists) {
    report_not("an existential type", at, whole);
    infer(node.value);
    return whole;
  }
  const Types variables = whole->parts.first(whole->parts.size() - 1);
  const Types hidden = note(id).type_arguments = store_.arena().copy(fresh_for(variables));
  const auto written = (*ast_)[node.types];
  if (node.has_types && written.size() != hidden.size()) {
    report(ErrorCode::type_mismatch, at,
           fmt::format("the existential hides {} types, and {} are given", hidden.size(), written.size()), whole);
  } else {
    for (std::size_t index = 0; index < written.size(); ++index) {
      wildcards_ = Wildcards::refused;
      fit(ast_->range(written[index]), hidden[index], type(written[index], hidden[index]->kind));
    }
  }
  term(node.value, store_.substitute(whole->parts.back(), variables, hidden));
  for (const Type* each : hidden) {
    if (unifier_.is_tainted() || !unifier_.has_unsolved(each)) continue;
    report(ErrorCode::annotation_needed, at, "a type that this existential hides is not known: name it", each);
  }
  return whole;
}

const Type* Checker::macro(TermId id, const Type* expected) {
  bool follows_compound = false;
  for (const syntax::MacroPiece& piece : (*ast_)[ast_->get<syntax::Macro>(id).pieces]) {
    const std::string_view text = piece.kind == syntax::PieceKind::text ? piece.text.text() : "";
    if (std::exchange(follows_compound, false) && rules_.dialect->refuses_ambiguities && text.size() > 1 &&
        text[0] == '.' && (std::isalpha(static_cast<unsigned char>(text[1])) != 0 || text[1] == '_')) {
      report(ErrorCode::misplaced_form, piece.at,
             "this is text after a spliced record or pair, and picks no field: splice `!(x.field)`");
    }
    if (piece.term != TermId::none) {
      const Shape shape = infer(piece.term)->shape;
      follows_compound = shape == Shape::record || shape == Shape::pair;
    }
    if (piece.type != TypeId::none) type(piece.type, Wildcards::refused);
  }
  return annotated(id, or_fresh(expected));
}

const Type* Checker::array(TermId id, const Type* expected) {
  const Type* whole = annotated(id, as_shape(ast_->range(id), expected, Shape::array, 1));
  for (const TermId element : (*ast_)[ast_->get<syntax::Array>(id).elements]) term(element, whole->parts[0]);
  return whole;
}

const Type* Checker::open(TermId id, const Type* expected) {
  const auto& node = ast_->get<syntax::Open>(id);
  const Module* module = find_module(node.path);
  if (module == nullptr) return fit(ast_->range(id), expected, store_.error());
  for (const std::uint32_t position : module->positions(Module::Role::type)) {
    const Module::Member& member = module->members()[position];
    if (!scopes_.has_inner_type(member.name)) continue;
    report(ErrorCode::name_clash, (*ast_)[node.path].front().at,
           fmt::format("opening this module would hide the type `{}`", member.name.text()));
    break;
  }
  const Scopes::Block block(scopes_);
  scopes_.open(module);
  return term(node.next, expected);
}

}  // namespace hopacsota::core::infer
