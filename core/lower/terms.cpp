// Terms, with the foralls, type arguments and annotations that inference found.

#include <algorithm>

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {
namespace {

using Source = syntax::TermKind;

template <class Names>
Names spellings(std::span<const infer::Type* const> variables) {
  Names names;
  for (const infer::Type* variable : variables) names.push_back(infer::solution_of(variable)->variable()->spelling);
  return names;
}

}  // namespace

TermId Lowering::bottom_up(syntax::TermId id) {
  has_met_terms_ = true;
  return with(top_down_, false, [&] { return with(metavariables_, nullptr, [&] { return term(id); }); });
}

Lowering::Operand Lowering::operand(syntax::TermId id) {
  return context_.stack.deeper([&]() -> Operand {
    while (top_down_ && ast_->kind(id) == Source::forall) id = ast_->get<syntax::Forall>(id).body;
    const infer::Note* note = notes_->note(id);
    if (note == nullptr || (note->refinements.empty() && note->foralls.empty() && note->type_arguments.empty())) {
      return dispatch(id, note);
    }
    return {refined(id, *note, note->refinements)};
  });
}

TermId Lowering::refined(syntax::TermId id, const infer::Note& note,
                         std::span<const infer::CaseRefinement> refinements) {
  const SpanId at = span(id);
  if (!refinements.empty()) {
    const infer::CaseRefinement& first = refinements.front();
    const TypeId subject = type(at, first.subject);
    const Block block(*this);
    const TypeId pattern = type_pattern(spellings<Few<Name>>(first.variables), [&] { return type(at, first.pattern); });
    const TermId body = context_.stack.deeper([&] { return refined(id, note, refinements.subspan(1)); });
    return add<Typecase>(at, subject, list(Few<TypecaseArm>{{pattern, body}}), true);
  }
  const auto variables = spellings<Few<Name>>(note.foralls);
  return below(at, {variables.data(), variables.size()}, &Lowering::close_forall, [&] {
    TermId result = value_of(dispatch(id, &note));
    if (ast_->kind(id) == Source::exists) return result;
    for (const Inferred argument : note.type_arguments) result = add<ApplyType>(at, result, type(at, argument));
    return result;
  });
}

Lowering::Operand Lowering::dispatch(syntax::TermId id, const infer::Note* note) {
  const auto two = [&]<class Node>(Node /*sort*/, syntax::TermId first, syntax::TermId second) -> Operand {
    const TermId lowered = term(first);
    return {add<Node>(span(id), lowered, term(second))};
  };
  switch (ast_->kind(id)) {
    case Source::missing_body:
    case Source::unit: return {add<Unit>(span(id))};
    case Source::variable: return variable(id);
    case Source::literal: return {add<Constant>(span(id), ast_->get<syntax::Constant>(id).value)};
    case Source::symbol: return {add<Symbol>(span(id), ast_->get<syntax::Symbol>(id).name)};
    case Source::match: return {match(id)};
    case Source::recursive: return {recursive(ast_->get<syntax::Recursive>(id))};
    case Source::record: return {record(span(id), ast_->get<syntax::Record>(id))};
    case Source::builtin: return {builtin(span(id), ast_->get<syntax::BuiltinCall>(id))};
    case Source::typecase: return {typecase(span(id), ast_->get<syntax::Typecase>(id))};
    case Source::open: return operand(ast_->get<syntax::Open>(id).next);
    case Source::real: return {bottom_up(ast_->get<syntax::Real>(id).body)};
    case Source::pair: return two(Pair{}, ast_->get<syntax::Pair>(id).first, ast_->get<syntax::Pair>(id).second);
    case Source::sequence:
      return two(Sequence{}, ast_->get<syntax::Sequence>(id).first, ast_->get<syntax::Sequence>(id).next);
    case Source::default_literal:
    case Source::function:
    case Source::join_point:
    case Source::macro:
    case Source::array: return {annotated(id, note != nullptr ? note->annotation : nullptr, syntax::TypeId::none)};
    case Source::type_argument: {
      const TypeId argument = type(ast_->get<syntax::TypeArgument>(id).type);
      return {add<TypeArgument>(span(id), argument)};
    }
    case Source::annotate: {
      const auto& node = ast_->get<syntax::Annotate>(id);
      return top_down_ ? operand(node.value) : Operand{annotated(node.value, nullptr, node.type)};
    }
    case Source::apply: {
      const auto& node = ast_->get<syntax::Apply>(id);
      callee_ = node.function;
      if (ast_->kind(node.argument) == Source::symbol) partly_used_ = node.function;
      const Operand function = operand(node.function);
      return application(span(id), function, node.argument);
    }
    case Source::forall: {
      const auto& node = ast_->get<syntax::Forall>(id);
      return {below(span(id), {&(*ast_)[node.parameter].name.name, 1}, &Lowering::close_forall,
                    [&] { return term(node.body); })};
    }
    case Source::exists: {
      const auto& node = ast_->get<syntax::Exists>(id);
      const SpanId at = span(id);
      const List<TypeId> types = node.has_types
                                     ? list((*ast_)[node.types], [&](syntax::TypeId each) { return type(each); })
                                     : list(note->type_arguments, [&](Inferred each) { return type(at, each); });
      return {add<Exists>(at, types, term(node.value))};
    }
    case Source::branch: {
      const auto& node = ast_->get<syntax::If>(id);
      const SpanId at = span(id);
      const TermId condition = term(node.condition);
      const TermId on_true = term(node.on_true);
      return {add<Branch>(at, condition, on_true,
                          node.on_false == syntax::TermId::none ? add<Unit>(at) : term(node.on_false))};
    }
    case Source::mutable_set: {
      const auto& node = ast_->get<syntax::MutableSet>(id);
      const SpanId at = span(id);
      const TermId target = term(node.target);
      const List<TermId> path = terms(node.path);
      return {add<MutableSet>(at, target, path, term(node.value))};
    }
  }
  return {};
}

const infer::Global* Lowering::pick(const infer::Global& module, infer::Space space, Name member) const {
  return infer::pick(*module.type->module, context_.dialect.has_index_modules ? module.name : Name(), space, member);
}

Lowering::Operand Lowering::global_operand(const infer::Global& global) {
  if (global.sort == infer::GlobalKind::module) return {TermId::none, &global};
  return {context_.term(global)};
}

Lowering::Operand Lowering::variable(syntax::TermId id) {
  if (const infer::Global* global = notes_->global(id)) return global_operand(*global);
  const LocalTerm local = *terms_.find(ast_->get<syntax::Variable>(id).name);
  switch (local.sort) {
    case LocalTerm::Sort::plain: break;
    case LocalTerm::Sort::recursive: return {mention_recursive(local.number)};
    case LocalTerm::Sort::unpacked:
      // Any other use could tell one closure from another.
      if (id == callee_) return {remake_function(span(id), local.number)};
      break;
    case LocalTerm::Sort::update: {
      LocalUpdate& update = update_at(local.number);
      update.is_used_whole |= id != partly_used_ || update.scope != frames_.current();
    }
  }
  return {add<Variable>(span(id), static_cast<TermSlot>(local.number))};
}

/// A module takes `.member` and `(.member, argument)` here. If it lacks the member, evaluation says so.
Lowering::Operand Lowering::application(SpanId at, Operand function, syntax::TermId argument) {
  while (function.module != nullptr) {
    const bool is_pair = ast_->kind(argument) == Source::pair;
    const syntax::TermId key = is_pair ? ast_->get<syntax::Pair>(argument).first : argument;
    if (ast_->kind(key) != Source::symbol) break;
    const infer::Global* member = pick(*function.module, infer::Space::term, ast_->get<syntax::Symbol>(key).name);
    if (member == nullptr) break;
    function = global_operand(*member);
    if (!is_pair) return function;
    argument = ast_->get<syntax::Pair>(argument).second;
  }
  const TermId callee = value_of(function);
  if (ast_->kind(argument) != Source::type_argument) return {add<Apply>(at, callee, term(argument))};
  return {add<ApplyType>(at, callee, type(ast_->get<syntax::TypeArgument>(argument).type))};
}

TermId Lowering::annotated(syntax::TermId id, Inferred inferred, syntax::TypeId written) {
  const SpanId at = span(id);
  const auto annotation = [&] {
    if (written != syntax::TypeId::none) return type(written);
    return inferred != nullptr ? type(at, inferred) : TypeId::none;
  };
  switch (ast_->kind(id)) {
    case Source::default_literal: return number(at, ast_->get<syntax::DefaultLiteral>(id).text, annotation());
    case Source::literal:
      return number(at, Name(context_.names, bare_text(ast_->get<syntax::Constant>(id).value)), annotation());
    case Source::function: {
      if (has_many_parameters(id)) return curried(id, annotation);
      const Block block(*this);
      frames_.open();
      const TypeId whole = annotation();
      return close_function(at, function_body(at, (*ast_)[ast_->get<syntax::Function>(id).clauses]), whole);
    }
    case Source::join_point: {
      const auto& node = ast_->get<syntax::JoinPoint>(id);
      if (!top_down_ && !node.backend && context_.dialect.annotates_join_points &&
          ast_->kind(node.body) == Source::annotate)
        written = ast_->get<syntax::Annotate>(node.body).type;
      frames_.open();
      const TypeId result = annotation();
      return close_join_point(at, term(node.body), result, node);
    }
    case Source::macro: {
      const List<MacroPiece> parts = pieces(ast_->get<syntax::Macro>(id).pieces);
      return add<Macro>(at, parts, annotation());
    }
    case Source::array: {
      const List<TermId> elements = terms(ast_->get<syntax::Array>(id).elements);
      return add<Array>(at, elements, annotation());
    }
    default: {
      const TermId value = term(id);
      return add<Annotate>(at, value, annotation());
    }
  }
}

/// A number that does not fit its type is an error only if evaluation reaches it.
TermId Lowering::number(SpanId at, Name text, TypeId type) {
  if (piece_.holds(type) && piece_.get(type).kind == TypeKind::primitive &&
      is_number(piece_.get<PrimitiveType>(type).primitive)) {
    if (const auto value = parse_number(text.text(), piece_.get<PrimitiveType>(type).primitive)) {
      return add<Constant>(at, *value);
    }
  }
  return add<DefaultLiteral>(at, text, type);
}

TermId Lowering::recursive(const syntax::Recursive& node) {
  const Block block(*this);
  std::size_t position = recursives_.size();
  for (const syntax::RecursiveBinding& binding : (*ast_)[node.bindings]) {
    terms_.bind(binding.name.name, {static_cast<std::uint32_t>(recursives_.size()), LocalTerm::Sort::recursive});
    recursives_.emplace_back();
  }
  for (const syntax::RecursiveBinding& binding : (*ast_)[node.bindings]) {
    const TermId value = with(name_, binding.name.name, [&] { return term(binding.value); });
    recursives_[position++] = {value, last_closed_};
  }
  return term(node.next);
}

FieldName Lowering::field_name(const syntax::FieldName& field) {
  if (field.injected == syntax::TermId::none) return {field.name.name, TermId::none, span(field.name.at)};
  return {{}, term(field.injected), span(field.name.at)};
}

TermId Lowering::record(SpanId at, const syntax::Record& node) {
  if (node.path.size == 1) partly_used_ = (*ast_)[node.path].front();
  const List<TermId> path = terms(node.path);
  const List<FieldUpdate> updates = list((*ast_)[node.updates], [&](const syntax::FieldUpdate& update) {
    return FieldUpdate{field_name(update.field), term(update.value), update.modifies};
  });
  return add<Record>(at, path, updates,
                     list((*ast_)[node.removals], [&](const syntax::FieldName& field) { return field_name(field); }),
                     0U);
}

TermId Lowering::builtin(SpanId at, const syntax::BuiltinCall& node) {
  const auto arguments = (*ast_)[node.arguments];
  if (node.builtin == Builtin::assign) piece_.assigns = true;
  const std::string_view wanted = info(node.builtin).arguments;
  const bool fits = wanted == "*" || std::ranges::equal(wanted, arguments, [&](char sort, syntax::TermId argument) {
                      return sort == (ast_->kind(argument) == Source::type_argument ? 't' : 'v');
                    });
  return add<BuiltinCall>(at, node.builtin, fits, list(arguments, [&](syntax::TermId argument) {
                            const bool is_inferred = node.is_inferred && ast_->kind(argument) != Source::type_argument;
                            return is_inferred ? term(argument) : bottom_up(argument);
                          }));
}

TermId Lowering::typecase(SpanId at, const syntax::Typecase& node) {
  const TypeId subject = type(node.subject);
  return add<Typecase>(at, subject,
                       list((*ast_)[node.arms],
                            [&](const syntax::TypecaseArm& arm) {
                              const Block block(*this);
                              return TypecaseArm{type_pattern({}, [&] { return type(arm.pattern); }), term(arm.body)};
                            }),
                       false);
}

List<TermId> Lowering::terms(syntax::List<syntax::TermId> ids) {
  return list((*ast_)[ids], [&](syntax::TermId id) { return term(id); });
}

List<MacroPiece> Lowering::pieces(syntax::List<syntax::MacroPiece> source) {
  return list((*ast_)[source], [&](const syntax::MacroPiece& piece) {
    return MacroPiece{static_cast<PieceKind>(piece.kind), piece.text,
                      piece.term == syntax::TermId::none ? TermId::none : term(piece.term),
                      piece.type == syntax::TypeId::none ? TypeId::none : type(piece.type)};
  });
}

}  // namespace hopacsota::core::lowered
