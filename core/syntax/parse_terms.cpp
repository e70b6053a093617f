// Sequences, operators, applications and atoms.

#include <algorithm>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

/// These end an expression instead of continuing it.
bool is_separator(Sign sign) {
  return sign == Sign::fat_arrow || sign == Sign::bar || sign == Sign::colon || sign == Sign::semicolon;
}

}  // namespace

TermId Parser::term() {
  const TermId result = optional_term();
  if (result == TermId::none) expected("an expression");
  return result;
}

TermId Parser::optional_term() {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return optional_term(); });
  const Column start = column();
  Pending<Step> steps(*this);
  while (column() == start) {
    if (starts_statement()) {
      statements(start, steps);
      continue;
    }
    const Offset begin = here();
    const TermId value = optional_expression();
    if (value == TermId::none) break;
    if (steps.size() == 0 && column() != start) return value;
    steps.add({TermKind::sequence, since(begin), value});
  }
  return steps.size() == 0 ? TermId::none : fold_steps(steps);
}

TermId Parser::expression() {
  const TermId result = optional_expression();
  if (result == TermId::none) expected("an expression");
  return result;
}

TermId Parser::optional_expression() {
  const Offset begin = here();
  const Column start = column();
  const TermId value = optional_operators(0);
  if (value == TermId::none || !accept_from(start, Sign::colon)) return value;
  const TypeId annotated = annotation();
  return add(since(begin), Annotate{value, annotated});
}

TermId Parser::optional_operators(int above) {
  const Column start = std::min(column(), operator_floor_);
  return with(operator_floor_, no_floor, [&] { return optional_infix(start, above); });
}

TermId Parser::optional_infix(Column start, int above) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return optional_infix(start, above); });
  const Offset begin = here();
  TermId left = optional_application();
  if (left == TermId::none) return left;
  while (is(TokenKind::infix) && column() >= start && !is_separator(next_->sign)) {
    if (next_->level == 0) {
      fail_about(ErrorCode::unknown_operator, take_name(), "`{}` cannot stand between two expressions",
                 "an operator binds like the built-in one that it starts with, and this starts with none");
    }
    if (next_->level <= above) break;
    const Token& sign = take();
    const TermId right = optional_infix(start, sign.grouping == Grouping::right ? sign.level - 1 : sign.level);
    if (right == TermId::none) expected("an expression");
    left = combine(since(begin), sign, left, right);
  }
  return left;
}

TermId Parser::combine(Range at, const Token& sign, TermId left, TermId right) {
  switch (sign.sign) {
    case Sign::dot: return add(at, Sequence{left, right});
    case Sign::comma: return add(at, Pair{left, right});
    case Sign::assign: return mutable_set(at, left, right);
    case Sign::logical_and: return add(at, If{left, right, add(sign.at, Constant{Literal::of_bool(false)})});
    case Sign::logical_or: return add(at, If{left, add(sign.at, Constant{Literal::of_bool(true)}), right});
    case Sign::concatenate:
      if (!dialect_.has_later_forms) break;
      return add(at, BuiltinCall{Builtin::static_string_concat, keep_one(add(at, Pair{left, right})), true});
    default: break;
  }
  const TermId function = variable({sign.name(), sign.at});
  return add(at, Apply{add(Range{at.begin, sign.at.end}, Apply{function, left}), right});
}

TermId Parser::mutable_set(Range at, TermId target, TermId value) {
  std::vector<TermId> path;
  for (; ast_.kind(target) == TermKind::apply; target = ast_.get<Apply>(target).function)
    path.push_back(ast_.get<Apply>(target).argument);
  std::ranges::reverse(path);
  return add(at, MutableSet{target, ast_.add_list<TermId>(path), value});
}

TermId Parser::optional_application() {
  const Offset begin = here();
  const Column start = std::min(column(), argument_floor_);
  return with(argument_floor_, no_floor, [&] {
    TermId result = optional_operand();
    while (result != TermId::none && column() > start) {
      const TermId argument = optional_operand();
      if (argument == TermId::none) break;
      result = add(since(begin), Apply{result, argument});
    }
    return result;
  });
}

TermId Parser::optional_operand() { return is(TokenKind::prefix) ? prefixed_term() : optional_tight_term(); }

TermId Parser::optional_tight_term() {
  const Offset begin = here();
  TermId result = optional_atom();
  while (result != TermId::none && touches()) {
    const TermId argument = optional_atom();
    if (argument == TermId::none) break;
    result = add(since(begin), Apply{result, argument});
  }
  return result;
}

TermId Parser::optional_atom() {
  const Token& first = *next_;
  switch (first.kind) {
    case TokenKind::lower_name:
    case TokenKind::upper_name: return variable(take_name());
    case TokenKind::symbol: return add(take().at, Symbol{first.name()});
    case TokenKind::literal: return add(take().at, Constant{first.literal()});
    case TokenKind::number:
      take();
      return top_down_ ? add(first.at, DefaultLiteral{first.name()}) : add(first.at, Constant{default_number(first)});
    case TokenKind::open_round: return bracketed_term();
    case TokenKind::open_square: return list_term();
    case TokenKind::open_curly: return record_term();
    case TokenKind::open_macro: {
      const List<MacroPiece> pieces = macro_pieces(true);
      return add(since(first.at.begin), Macro{pieces});
    }
    case TokenKind::keyword_if: return conditional();
    case TokenKind::keyword_match:
    case TokenKind::keyword_function: return match();
    case TokenKind::keyword_fun: return lambda();
    case TokenKind::keyword_forall: return top_down_ ? TermId::none : lambda();
    case TokenKind::keyword_typecase: return top_down_ ? TermId::none : typecase();
    case TokenKind::keyword_exists: return exists_term();
    case TokenKind::keyword_join:
    case TokenKind::keyword_join_backend:
    case TokenKind::keyword_real: return keyword_block();
    default: return TermId::none;
  }
}

TermId Parser::bracketed_term() {
  const Token& opening = take();
  if (accept(TokenKind::close_round)) return add(since(opening.at.begin), Unit{});
  const Offset begin = here();
  TermId result = TermId::none;
  do {
    const TermId element = is(TokenKind::infix) ? variable(take_name()) : term();
    result = result == TermId::none ? element : add(since(begin), Pair{result, element});
  } while (dialect_.has_operators_in_tuples && accept(Sign::comma));
  close(TokenKind::close_round, opening);
  return result;
}

}  // namespace hopacsota::core::syntax
