// Types, kinds and type parameters.

#include <tsl/robin_set.h>

#include <ranges>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {

TypeId Parser::type(TypeForms forms) {
  const TypeId result = optional_type(forms);
  if (result == TypeId::none) expected("a type");
  return result;
}

TypeId Parser::annotation() { return type({.wildcards = top_down_, .terms = !top_down_, .metavariables = false}); }

TypeId Parser::optional_type(TypeForms forms) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return optional_type(forms); });
  const Offset begin = here();
  const TypeId domain = optional_pair_type(forms);
  if (domain == TypeId::none || !accept(Sign::arrow)) return domain;
  const TypeId range = type(forms);
  return add(since(begin), FunctionType{domain, range});
}

TypeId Parser::optional_pair_type(TypeForms forms) {
  const Offset begin = here();
  const TypeId first = optional_applied_type(forms);
  if (first == TypeId::none || !accept(Sign::star)) return first;
  const TypeId second = stack_.deeper([&] { return optional_pair_type(forms); });
  if (second == TypeId::none) expected("a type");
  return add(since(begin), PairType{first, second});
}

Parser::Column Parser::line_start_column(const Token* token) const {
  while (!starts_line(*token)) --token;
  return token->column;
}

TypeId Parser::optional_applied_type(TypeForms forms) {
  const Offset begin = here();
  const Token* head = next_;
  TypeId result = optional_tight_type(forms);
  const auto continues = [&] {
    return column() > head->column ||
           (dialect_.has_loose_layout && !is(TokenKind::end_of_block) && column() > line_start_column(head));
  };
  while (result != TypeId::none && continues()) {
    const TypeId argument = optional_tight_type(forms);
    if (argument == TypeId::none) break;
    result = add(since(begin), TypeApply{result, argument});
  }
  return result;
}

TypeId Parser::optional_tight_type(TypeForms forms) {
  const Offset begin = here();
  TypeId result = optional_type_atom(forms);
  while (result != TypeId::none && touches()) {
    const TypeId argument = optional_type_atom(forms);
    if (argument == TypeId::none) break;
    result = add(since(begin), TypeApply{result, argument});
  }
  return result;
}

TypeId Parser::optional_type_atom(TypeForms forms) {
  const Token& first = *next_;
  switch (first.kind) {
    case TokenKind::lower_name:
    case TokenKind::upper_name: return add(take().at, TypeVariable{first.name()});
    case TokenKind::symbol: return add(take().at, SymbolType{first.name()});
    case TokenKind::literal: return add(take().at, LiteralType{first.literal()});
    case TokenKind::number: return add(take().at, LiteralType{default_number(first)});
    case TokenKind::wildcard: return forms.wildcards ? add(take().at, WildcardType{}) : TypeId::none;
    case TokenKind::prefix: return prefixed_type(forms);
    case TokenKind::open_curly: return record_type(forms);
    case TokenKind::keyword_exists: return exists_type(forms);
    case TokenKind::keyword_forall: return quantified_type(forms);
    case TokenKind::open_macro: {
      const List<MacroPiece> pieces = macro_pieces(false);
      return add(since(first.at.begin), MacroType{pieces});
    }
    case TokenKind::open_round: {
      take();
      if (accept(TokenKind::close_round)) return add(since(first.at.begin), UnitType{});
      const TypeId inner = type(forms);
      close(TokenKind::close_round, first);
      return inner;
    }
    default: return TypeId::none;
  }
}

TypeId Parser::prefixed_type(TypeForms forms) {
  const Offset begin = here();
  if (forms.metavariables && is_prefix(Sign::tilde)) {
    take();
    if (!is_name()) expected("a metavariable's name");
    const Identifier name = take_name();
    return add(name.at, Metavariable{name.name});
  }
  if (!forms.terms || !is_prefix(Sign::backtick)) return TypeId::none;
  take();
  if (!is_name() && !is(TokenKind::open_round)) expected("a name or `(`");
  const TermId inner = bottom_up([&] { return quoted_term(); });
  return add(since(begin), TypeOfTerm{inner});
}

TypeId Parser::record_type(TypeForms forms) {
  const Token& opening = take();
  Pending<FieldType> fields(*this);
  while ((fields.size() > 0 && accept(Sign::semicolon)) || is_name() || is(TokenKind::open_round)) {
    const Identifier name = name_or_operator("a field's name", true);
    expect(Sign::colon);
    fields.add({name, type(forms)});
  }
  close(TokenKind::close_curly, opening);
  require_distinct(
      fields.view(), [](const FieldType& field) { return field.name; }, "the field `{}` is named twice");
  return add(since(opening.at.begin), RecordType{keep(fields)});
}

TypeId Parser::exists_type(TypeForms forms) {
  const Offset begin = here();
  Pending<TypeParameterId> parameters(*this);
  quantifier(parameters);
  const TypeId body = type(forms);
  return add(since(begin), ExistsType{keep(parameters), body});
}

TypeId Parser::quantified_type(TypeForms forms) {
  const Offset begin = here();
  Pending<TypeParameterId> parameters(*this);
  if (is(TokenKind::keyword_forall)) quantifier(parameters);
  TypeId result = type(forms);
  for (const TypeParameterId parameter : std::views::reverse(parameters.view()))
    result = add(since(begin), ForallType{parameter, result});
  return result;
}

KindId Parser::kind() {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return kind(); });
  KindId domain = KindId::star;
  if (is(TokenKind::open_round)) {
    const Token& opening = take();
    domain = kind();
    close(TokenKind::close_round, opening);
  } else if (!accept(Sign::star)) {
    expected("a kind, such as `*` or `* -> *`");
  }
  if (!accept(Sign::arrow)) return domain;
  const KindId range = kind();
  ast_.kind_arrows.push_back({domain, range});
  return static_cast<KindId>(ast_.kind_arrows.size() - 1);
}

TypeParameterId Parser::add_parameter(const TypeParameter& parameter) {
  ast_.type_parameters.push_back(parameter);
  return static_cast<TypeParameterId>(ast_.type_parameters.size() - 1);
}

void Parser::type_parameters(Pending<TypeParameterId>& parameters, bool allows_constraints) {
  while (is_name() || is(TokenKind::open_round)) {
    const Token& first = *next_;
    const bool has_kind = accept(TokenKind::open_round);
    TypeParameter parameter{lower_name("a type variable")};
    if (has_kind) {
      expect(Sign::colon);
      parameter.kind = kind();
      close(TokenKind::close_round, first);
    }
    if (allows_constraints && is(TokenKind::open_curly)) {
      const Token& opening = take();
      Pending<Identifier> constraints(*this);
      while (constraints.size() == 0 ? !is(TokenKind::close_curly) : accept(Sign::semicolon))
        constraints.add(name_or_operator("a constraint", false));
      close(TokenKind::close_curly, opening);
      parameter.constraints = keep(constraints);
    }
    parameters.add(add_parameter(parameter));
  }
}

void Parser::quantifier(Pending<TypeParameterId>& parameters) {
  const bool may_be_empty = take().kind == TokenKind::keyword_exists;
  type_parameters(parameters, true);
  if (parameters.size() == 0 && !may_be_empty) expected("a type variable");
  expect(Sign::dot);
  require_distinct(parameters);
}

void Parser::require_distinct(const Pending<TypeParameterId>& parameters) {
  require_distinct(
      parameters.view(), [&](TypeParameterId id) { return ast_[id].name; }, "the type variable `{}` is bound twice");
  for (const TypeParameterId id : parameters.view())
    require_distinct(ast_[ast_[id].constraints], "the constraint `{}` is listed twice");
}

void Parser::check_typecase_pattern(TypeId pattern) {
  std::vector<Identifier> variables;
  std::vector<Name> metavariables;
  gather_type_names(pattern, variables, metavariables);
  const tsl::robin_set<Name> bound(metavariables.begin(), metavariables.end());
  for (const Identifier& variable : variables) {
    if (bound.contains(variable.name)) {
      fail_about(ErrorCode::malformed_typecase, variable, "`{}` is both a metavariable and a type in this pattern",
                 "to match one type twice, put `~` before both");
    }
  }
}

void Parser::gather_type_names(TypeId id, std::vector<Identifier>& variables, std::vector<Name>& metavariables) {
  const auto visit = [&](TypeId child) { stack_.deeper([&] { gather_type_names(child, variables, metavariables); }); };
  switch (ast_.kind(id)) {
    case TypeKind::variable: variables.push_back({ast_.get<TypeVariable>(id).name, ast_.range(id)}); break;
    case TypeKind::metavariable: metavariables.push_back(ast_.get<Metavariable>(id).name); break;
    case TypeKind::pair:
      visit(ast_.get<PairType>(id).first);
      visit(ast_.get<PairType>(id).second);
      break;
    case TypeKind::function:
      visit(ast_.get<FunctionType>(id).domain);
      visit(ast_.get<FunctionType>(id).range);
      break;
    case TypeKind::apply:
      visit(ast_.get<TypeApply>(id).function);
      visit(ast_.get<TypeApply>(id).argument);
      break;
    case TypeKind::record:
      for (const FieldType& field : ast_[ast_.get<RecordType>(id).fields]) visit(field.type);
      break;
    case TypeKind::macro:
      for (const MacroPiece& piece : ast_[ast_.get<MacroType>(id).pieces]) {
        if (piece.kind == PieceKind::type) visit(piece.type);
      }
      break;
    case TypeKind::forall:
    case TypeKind::exists:
      fail(ErrorCode::malformed_typecase, ast_.range(id), "a typecase cannot match a `forall` or an `exists`");
    default: break;
  }
}

}  // namespace hopacsota::core::syntax
