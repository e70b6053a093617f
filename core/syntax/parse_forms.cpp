// The terms that start with a keyword, a square or curly bracket, a prefix operator or a macro's quote.

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

bool contains(std::span<const Builtin> list, Builtin builtin) { return std::ranges::find(list, builtin) != list.end(); }

}  // namespace

TermId Parser::conditional() {
  const Offset begin = here();
  const Column start = column();
  Pending<TermId> parts(*this);
  const bool equates_types = dialect_.has_later_forms && next_[1].kind == TokenKind::keyword_type;
  do {
    take();
    parts.add(equates_types && parts.size() == 0 ? type_equation() : term());
    if (is(TokenKind::keyword_then) && column() < start)
      fail(ErrorCode::wrong_indentation, next_->at, "this `then` starts further left than its `if`");
    expect(TokenKind::keyword_then);
    parts.add(term());
  } while (is(TokenKind::keyword_elif) && column() >= start);
  TermId result = accept_from(start, TokenKind::keyword_else) ? term() : TermId::none;
  for (std::size_t count = parts.size(); count > 0; count -= 2) {
    const TermId condition = parts.view()[count - 2];
    result = add(since(count == 2 ? begin : ast_.range(condition).begin),
                 If{condition, parts.view()[count - 1], result, equates_types && count == 2});
  }
  return result;
}

TermId Parser::type_equation() {
  const Offset begin = take().at.begin;
  Pending<TermId> sides(*this);
  for (const bool is_first : {true, false}) {
    const TypeId side = type(top_down_ ? plain_type : type_with_terms);
    sides.add(add(ast_.range(side), TypeArgument{side}));
    if (is_first) expect(Sign::equals);
  }
  return add(since(begin), BuiltinCall{Builtin::type_eq, keep(sides)});
}

TermId Parser::match() {
  const Token& keyword = take();
  TermId subject = TermId::none;
  if (keyword.kind == TokenKind::keyword_match) {
    subject = term_with_floor(argument_floor_, keyword.column);
    expect(TokenKind::keyword_with);
  }
  Pending<Clause> arms(*this);
  if (subject == TermId::none || !dialect_.has_later_forms || is(Sign::bar) || starts_pattern()) clauses(arms);
  const Range at = since(keyword.at.begin);
  if (subject == TermId::none) return add(at, Function{keep(arms)});
  if (!dialect_.joins_alternatives) return add(at, Match{subject, keep(arms)});
  return match_with_joined_alternatives(at, subject, {arms.view().begin(), arms.view().end()});
}

void Parser::clauses(Pending<Clause>& list) {
  const Column start = column();
  accept(Sign::bar);
  do {
    const Offset begin = here();
    PatternId head = pattern();
    check_bound_names({&head, 1});
    if (accept(TokenKind::keyword_when)) {
      const TermId condition = term();
      head = add(since(begin), GuardPattern{head, condition});
    }
    expect(Sign::fat_arrow);
    list.add({head, term()});
  } while (accept_from(start, Sign::bar));
}

TermId Parser::typecase() {
  const Offset begin = take().at.begin;
  const TypeId subject = type(type_with_terms);
  expect(TokenKind::keyword_with);
  const Column start = column();
  Pending<TypecaseArm> arms(*this);
  accept(Sign::bar);
  do {
    const TypeId head = type(typecase_pattern);
    check_typecase_pattern(head);
    expect(Sign::fat_arrow);
    arms.add({head, term()});
  } while (accept_from(start, Sign::bar));
  return add(since(begin), Typecase{subject, keep(arms)});
}

TermId Parser::exists_term() {
  const Range keyword = take().at;
  const Token& opening = *next_;
  const bool has_types = accept(TokenKind::open_square);
  Pending<TypeId> types(*this);
  if (has_types) {
    for (const Column start = column(); column() == start && !is(TokenKind::close_square);) {
      do {
        types.add(type(plain_type));
      } while (accept(Sign::semicolon));
    }
    close(TokenKind::close_square, opening);
  } else if (!top_down_) {
    fail(ErrorCode::wrong_segment, keyword, "bottom-up code must list the types that `exists` hides",
         "write them first, as in `exists [i32] value`");
  }
  const TermId value = term();
  return add(since(keyword.begin), Exists{has_types, keep(types), value});
}

TermId Parser::keyword_block() {
  const Token& keyword = take();
  if (keyword.kind == TokenKind::keyword_real) {
    const TermId body = bottom_up([&] { return term(); });
    return add(since(keyword.at.begin), Real{body});
  }
  Name backend;
  if (keyword.kind == TokenKind::keyword_join_backend) {
    if (!is(TokenKind::upper_name)) expected("a backend's name");
    backend = take().name();
  }
  const TermId body = term();
  if (!backend && ast_.kind(body) == TermKind::join_point) return join_point(body, true, {});
  return add(since(keyword.at.begin), JoinPoint{body, backend});
}

void Parser::elements(Pending<TermId>& list) {
  const Token& opening = *next_;
  expect(TokenKind::open_square);
  if (!top_down_) {
    fail(ErrorCode::wrong_segment, opening.at, "list and array literals belong in top-down code",
         "bottom-up code infers no type for the elements");
  }
  for (const Column start = column(); column() == start && !is(TokenKind::close_square);) {
    do {
      list.add(expression());
    } while (accept(Sign::semicolon));
  }
  close(TokenKind::close_square, opening);
}

TermId Parser::list_term() {
  const Range opening = next_->at;
  Pending<TermId> list(*this);
  elements(list);
  const Range whole = since(opening.begin);
  TermId result = variable({nil_, list.size() == 0 ? whole : next_[-1].at});
  for (std::size_t count = list.size(); count > 0; --count) {
    const TermId element = list.view()[count - 1];
    const Range at = count == 1 ? whole : since(ast_.range(element).begin);
    const TermId constructor = variable({cons_, opening});
    result = add(at, Apply{constructor, add(at, Pair{element, result})});
  }
  return result;
}

FieldName Parser::field_name() {
  if (!is_prefix(Sign::dollar)) return {name_or_operator("a field's name", true)};
  take();
  const Identifier name = lower_name("a variable that holds a symbol");
  return {name, variable(name)};
}

void Parser::field_updates(Pending<FieldUpdate>& updates, bool may_modify) {
  while ((updates.size() > 0 && accept(Sign::semicolon)) || starts_field()) {
    const Column floor = column() + 1;
    const FieldName field = field_name();
    if (may_modify && accept(Sign::modify)) {
      updates.add({field, term_with_floor(operator_floor_, floor), true});
    } else if (is(Sign::equals) || field.injected != TermId::none) {
      expect(Sign::equals);
      updates.add({field, term_with_floor(operator_floor_, floor), false});
    } else {
      updates.add({field, variable(field.name), false});
    }
  }
  require_distinct_fields(updates.view(), [](const FieldUpdate& update) { return update.field; });
}

/// Whether a call or a bracketed term, and then a `with` or a `without`, follow the record's brace.
bool Parser::starts_computed_record() const {
  int depth = 0;
  for (const Token* token = next_; dialect_.has_later_forms && token->kind != TokenKind::end_of_block; ++token) {
    if (token->kind == TokenKind::open_round) {
      ++depth;
    } else if (token->kind == TokenKind::close_round) {
      --depth;
    } else if (depth == 0 && token->kind != TokenKind::lower_name && token->kind != TokenKind::literal &&
               token->kind != TokenKind::number && token->kind != TokenKind::symbol) {
      return token != next_ && (token->kind == TokenKind::keyword_with || token->kind == TokenKind::keyword_without);
    }
  }
  return false;
}

TermId Parser::record_term() {
  const Token& opening = take();
  Pending<TermId> path(*this);
  Pending<FieldUpdate> updates(*this);
  Pending<FieldName> removals(*this);
  const auto continues_path = [](const Token& token) {
    return token.kind == TokenKind::symbol || (token.kind == TokenKind::infix && token.sign == Sign::dollar);
  };
  const bool is_computed = starts_computed_record();
  if (is_computed ||
      (is(TokenKind::lower_name) && (continues_path(next_[1]) || next_[1].kind == TokenKind::keyword_with ||
                                     next_[1].kind == TokenKind::keyword_without))) {
    const Offset begin = here();
    TermId base = optional_atom();
    while (is_computed && !is(TokenKind::symbol)) {
      const TermId argument = optional_atom();
      if (argument == TermId::none) break;
      base = add(since(begin), Apply{base, argument});
    }
    path.add(base);
    while (continues_path(*next_)) {
      const Token& step = take();
      path.add(step.kind == TokenKind::symbol ? add(step.at, Symbol{step.name()})
                                              : variable(lower_name("a variable that holds a symbol")));
    }
    if (accept(TokenKind::keyword_with)) field_updates(updates, true);
    if (accept(TokenKind::keyword_without)) {
      while (starts_field()) removals.add(field_name());
    }
    require_distinct_fields(removals.view(), [](const FieldName& field) { return field; });
  } else {
    field_updates(updates, false);
  }
  close(TokenKind::close_curly, opening);
  const List<TermId> kept_path = keep(path);
  const List<FieldUpdate> kept_updates = keep(updates);
  return add(since(opening.at.begin), Record{kept_path, kept_updates, keep(removals)});
}

TermId Parser::prefixed_term() {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return prefixed_term(); });
  const Token& sign = take();
  const Offset begin = sign.at.begin;
  switch (sign.sign) {
    case Sign::builtin: return builtin_call(begin);
    case Sign::semicolon: {
      Pending<TermId> list(*this);
      elements(list);
      const TermId constructor = variable({Name(names_, "array"), sign.at});
      return add(since(begin), Apply{constructor, add(since(begin), Array{keep(list)})});
    }
    case Sign::backtick_dollar: {
      if (!is_name()) expected("a name");
      const Identifier name = take_name();
      return add(name.at, Variable{name.name, false});
    }
    case Sign::backtick:
    case Sign::double_backtick: {
      if (top_down_) only_bottom_up(sign.at, "a type as an argument");
      const TypeId quoted = quoted_type();
      const TermId argument = add(since(begin), TypeArgument{quoted});
      if (sign.sign == Sign::backtick) return argument;
      return add(since(begin), BuiltinCall{Builtin::type_to_var, keep_one(argument)});
    }
    case Sign::backtick_at: {
      if (top_down_) only_bottom_up(sign.at, "a literal as a type argument");
      const List<TermId> arguments = keep_one(quoted_term());
      const Range at = since(begin);
      return add(at, TypeArgument{add(at, TypeOfTerm{add(at, BuiltinCall{Builtin::lit_to_type_lit, arguments})})});
    }
    case Sign::star: {
      if (!options_.star_reads_layouts) break;
      const List<TermId> arguments = keep_one(quoted_term());
      return add(since(begin), BuiltinCall{Builtin::layout_index, arguments, true});
    }
    default: break;
  }
  const TermId operand = optional_tight_term();
  if (operand == TermId::none) expected("an operand");
  const TermId function = variable({Name(names_, std::string("~").append(sign.name().text())), sign.at});
  return add(since(begin), Apply{function, operand});
}

TermId Parser::builtin_call(Offset begin) {
  if (!is_name()) expected("a builtin's name");
  const Identifier name = take_name();
  const auto* found = std::ranges::lower_bound(builtins, name.name.text(), {}, &BuiltinInfo::spelling);
  if (found == builtins.end() || found->spelling != name.name.text())
    fail_about(ErrorCode::unknown_builtin, name, "there is no builtin `{}`");
  if (contains(optional_builtins, found->builtin) && !contains(dialect_.added_builtins, found->builtin)) {
    const auto has_it = [&](const Dialect* other) { return contains(other->added_builtins, found->builtin); };
    fail_about(ErrorCode::unknown_builtin, name, "there is no builtin `{}` in this dialect",
               fmt::format("try `--dialect {}`", (*std::ranges::find_if(dialects, has_it))->name));
  }

  const Token& opening = *next_;
  expect(TokenKind::open_round);
  Pending<TermId> arguments(*this);
  while (arguments.size() == 0 ? !is(TokenKind::close_round) : accept(Sign::comma)) {
    const TermId argument =
        bottom_up([&] { return dialect_.has_later_forms ? optional_operators(comma_level) : optional_operand(); });
    if (argument == TermId::none) expected("an argument");
    arguments.add(argument);
  }
  close(TokenKind::close_round, opening);
  if (dialect_.has_later_forms) gather_trailing_arguments(found->builtin, arguments);
  return add(since(begin),
             BuiltinCall{found->builtin, keep(arguments), contains(dialect_.inferred_builtins, found->builtin)});
}

/// Some builtins take any number of arguments, and are given their last few as a tuple.
void Parser::gather_trailing_arguments(Builtin builtin, Pending<TermId>& arguments) {
  if (builtin != Builtin::printf && builtin != Builtin::static_string_concat && builtin != Builtin::union_case_name)
    return;
  if (builtin == Builtin::printf && arguments.size() == 1) arguments.add(add(next_[-1].at, Unit{}));
  while (arguments.size() > info(builtin).arguments.size()) {
    const TermId last = arguments.pop();
    const TermId before = arguments.pop();
    arguments.add(add(since(ast_.range(before).begin), Pair{before, last}));
  }
}

TypeId Parser::quoted_type() {
  if (is(TokenKind::lower_name) || is(TokenKind::literal)) return optional_type_atom(plain_type);
  const Token& opening = *next_;
  if (!accept(TokenKind::open_round)) expected("a type's name, a literal with a suffix, or `(`");
  const TypeId inner = type(type_with_terms);
  close(TokenKind::close_round, opening);
  return inner;
}

TermId Parser::quoted_term() {
  if (is_name() || is(TokenKind::literal) || is(TokenKind::number)) return optional_atom();
  const Token& opening = *next_;
  if (!accept(TokenKind::open_round)) expected("a name, a literal or `(`");
  const TermId inner = term();
  close(TokenKind::close_round, opening);
  return inner;
}

List<MacroPiece> Parser::macro_pieces(bool is_term) {
  take();
  Pending<MacroPiece> pieces(*this);
  while (!accept(TokenKind::close_macro)) {
    const Token& token = *next_;
    if (!is_term && (is(TokenKind::macro_text_with_result) || token.piece == PieceKind::term ||
                     token.piece == PieceKind::spliced_term))
      fail(ErrorCode::unexpected_token, token.at, "a macro type can hold only text and types");
    pieces.add(token.piece == PieceKind::text ? MacroPiece{PieceKind::text, take().at, token.name()} : splice());
  }
  return keep(pieces);
}

MacroPiece Parser::splice() {
  const Token& first = take();
  MacroPiece piece{first.piece, first.at};
  const bool is_term = first.piece == PieceKind::term || first.piece == PieceKind::spliced_term;
  const bool is_bare = first.kind == TokenKind::macro_name;
  if (is_term) {
    piece.term = is_bare ? variable({first.name(), first.at}) : term();
  } else {
    piece.type = is_bare ? add(first.at, TypeVariable{first.name()}) : type(plain_type);
  }
  if (!is_bare) close(TokenKind::close_splice, first);
  piece.at = since(first.at.begin);
  return piece;
}

}  // namespace hopacsota::core::syntax
