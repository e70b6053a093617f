// Patterns, from the loosest form to the tightest, and the names that they bind.

#include <tsl/robin_set.h>

#include <algorithm>
#include <ranges>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

constexpr std::string_view bound_twice = "`{}` is bound twice";

/// The first of `names` that `others` lacks.
const Identifier* first_absent(std::span<const Identifier> names, std::span<const Identifier> others) {
  tsl::robin_set<Name> present;
  for (const Identifier& other : others) present.insert(other.name);
  for (const Identifier& name : names) {
    if (!present.contains(name.name)) return &name;
  }
  return nullptr;
}

}  // namespace

PatternId Parser::pattern() {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return pattern(); });
  const Offset begin = here();
  const PatternId first = aliased_pattern();
  if (!dialect_.as_binds_variable || !accept(Sign::comma)) return first;
  const PatternId second = pattern();
  return add(since(begin), PairPattern{first, second});
}

PatternId Parser::aliased_pattern() {
  const Offset begin = here();
  const PatternId left = or_pattern();
  if (!accept(TokenKind::keyword_as)) return left;
  PatternId right = PatternId::none;
  if (dialect_.as_binds_variable) {
    const Identifier name = lower_name("a variable");
    right = add(name.at, VariablePattern{name.name});
  } else {
    right = or_pattern();
  }
  return add(since(begin), AndPattern{left, right});
}

PatternId Parser::or_pattern() {
  const Offset begin = here();
  PatternId result = cons_pattern();
  while (accept(Sign::bar)) {
    const PatternId right = cons_pattern();
    result = add(since(begin), OrPattern{result, right});
  }
  return result;
}

PatternId Parser::cons(Range at, PatternId head, PatternId tail) {
  return add(at, CasePattern{cons_, add(at, PairPattern{head, tail})});
}

PatternId Parser::cons_pattern() {
  const Offset begin = here();
  const PatternId head = pair_pattern();
  if (!accept(Sign::cons)) return head;
  const PatternId tail = stack_.deeper([&] { return cons_pattern(); });
  return cons(since(begin), head, tail);
}

PatternId Parser::pair_pattern() {
  const Offset begin = here();
  PatternId first = pattern_atom();
  while (accept(Sign::ampersand)) {
    const PatternId right = pattern_atom();
    first = add(since(begin), AndPattern{first, right});
  }
  if (!accept(Sign::comma)) return first;
  const PatternId second = stack_.deeper([&] { return pair_pattern(); });
  return add(since(begin), PairPattern{first, second});
}

PatternId Parser::pattern_atom() {
  const Token& first = *next_;
  switch (first.kind) {
    case TokenKind::lower_name:
    case TokenKind::upper_name: return named_pattern();
    case TokenKind::literal: return add(take().at, LiteralPattern{first.literal()});
    case TokenKind::symbol: return add(take().at, SymbolPattern{first.name()});
    case TokenKind::number:
      take();
      return top_down_ ? add(first.at, DefaultLiteralPattern{first.name()})
                       : add(first.at, LiteralPattern{default_number(first)});
    default: return simple_pattern();
  }
}

PatternId Parser::named_pattern() {
  const bool is_case = is(TokenKind::upper_name);
  const Identifier name = take_name();
  const Offset begin = name.at.begin;
  if (is_case) {
    PatternId payload = optional_payload();
    if (payload == PatternId::none) payload = add(name.at, WildcardPattern{});
    return add(since(begin), CasePattern{name.name, payload});
  }
  if (!is(TokenKind::symbol) || !touches()) {
    const PatternId inner = optional_payload();
    if (inner == PatternId::none) return add(name.at, VariablePattern{name.name});
    return add(since(begin), NominalPattern{add(name.at, TypeVariable{name.name}), inner});
  }
  TypeId nominal = add(name.at, TypeVariable{name.name});
  while (is(TokenKind::symbol) && touches()) {
    const Identifier member = take_name();
    if (dialect_.has_later_forms && is_upper_case(first_character(member.name.text()).point)) {
      PatternId payload = optional_simple_pattern();
      if (payload == PatternId::none) payload = add(member.at, WildcardPattern{});
      return add(since(begin), CasePattern{member.name, payload, nominal});
    }
    nominal = add(since(begin), TypeApply{nominal, add(member.at, SymbolType{member.name})});
  }
  const PatternId inner = simple_pattern();
  return add(since(begin), NominalPattern{nominal, inner});
}

PatternId Parser::optional_payload() {
  if (!dialect_.has_later_forms || !is(TokenKind::upper_name)) return optional_simple_pattern();
  const Identifier name = take_name();
  return add(name.at, CasePattern{name.name, add(name.at, WildcardPattern{})});
}

bool Parser::starts_pattern() const {
  using enum TokenKind;
  constexpr std::array first = {lower_name, upper_name,  symbol,     literal,  number,        prefix,
                                open_round, open_square, open_curly, wildcard, keyword_exists};
  return std::ranges::find(first, next_->kind) != first.end();
}

PatternId Parser::annotated_pattern() {
  const Offset begin = here();
  const PatternId inner = pattern();
  if (!accept(Sign::colon)) return inner;
  const TypeId annotated = annotation();
  return add(since(begin), AnnotatePattern{inner, annotated});
}

PatternId Parser::parameter() {
  const PatternId result = optional_parameter();
  if (result == PatternId::none) expected("a name or a pattern");
  return result;
}

PatternId Parser::optional_parameter() {
  const Offset begin = here();
  const PatternId first = optional_simple_pattern();
  if (first == PatternId::none || !accept(Sign::comma)) return first;
  const PatternId second = stack_.deeper([&] { return parameter(); });
  return add(since(begin), PairPattern{first, second});
}

PatternId Parser::simple_pattern() {
  const PatternId result = optional_simple_pattern();
  if (result == PatternId::none) expected("a pattern");
  return result;
}

PatternId Parser::optional_simple_pattern() {
  if (stack_.is_low()) return stack_.on_new_segment([&] { return optional_simple_pattern(); });
  const Token& first = *next_;
  switch (first.kind) {
    case TokenKind::lower_name: return add(take().at, VariablePattern{first.name()});
    case TokenKind::wildcard: return add(take().at, WildcardPattern{});
    case TokenKind::open_round: return bracketed_pattern();
    case TokenKind::open_curly: return record_pattern();
    case TokenKind::open_square: return sequence_pattern();
    case TokenKind::keyword_exists: return exists_pattern();
    default: break;
  }
  if (is_prefix(Sign::semicolon)) return sequence_pattern();
  if (!is_prefix(Sign::tilde)) return PatternId::none;
  take();
  const PatternId inner = simple_pattern();
  return add(since(first.at.begin), DynPattern{inner});
}

PatternId Parser::bracketed_pattern() {
  const Token& opening = take();
  if (accept(TokenKind::close_round)) return add(since(opening.at.begin), UnitPattern{});
  const Token& first = *next_;
  const PatternId inner = accept(TokenKind::infix) ? add(first.at, VariablePattern{first.name()}) : annotated_pattern();
  close(TokenKind::close_round, opening);
  return inner;
}

PatternId Parser::record_pattern() {
  const Token& opening = take();
  Pending<FieldPattern> fields(*this);
  while (starts_field()) {
    const FieldName field = field_name();
    fields.add({field, accept(Sign::equals) ? parameter() : add(field.name.at, VariablePattern{field.name.name})});
  }
  if (is(Sign::semicolon) || is(Sign::comma))
    fail(ErrorCode::unexpected_token, next_->at, "only spaces separate the fields of a record pattern");
  close(TokenKind::close_curly, opening);
  require_distinct_fields(fields.view(), [](const FieldPattern& each) { return each.field; });
  return add(since(opening.at.begin), RecordPattern{keep(fields)});
}

PatternId Parser::sequence_pattern() {
  const Offset begin = here();
  const bool is_array = accept(TokenKind::prefix);
  const Token& opening = *next_;
  expect(TokenKind::open_square);
  Pending<PatternId> elements(*this);
  while (elements.size() == 0 ? !is(TokenKind::close_square) : accept(Sign::semicolon))
    elements.add(annotated_pattern());
  close(TokenKind::close_square, opening);
  const Range at = since(begin);
  if (is_array) return add(at, ArrayPattern{keep(elements)});
  PatternId list = add(at, CasePattern{nil_, add(at, UnitPattern{})});
  for (const PatternId element : std::views::reverse(elements.view())) list = cons(at, element, list);
  return list;
}

PatternId Parser::exists_pattern() {
  const Offset begin = take().at.begin;
  Pending<TypeParameterId> variables(*this);
  while (is_name()) variables.add(add_parameter({lower_name("a type variable")}));
  expect(Sign::dot);
  const PatternId inner = pattern();
  return add(since(begin), ExistsPattern{keep(variables), inner});
}

void Parser::check_bound_names(std::span<const PatternId> patterns) {
  for (const bool of_types : {true, false}) {
    bound_names_.clear();
    for (const PatternId each : patterns) gather_bound_names(each, of_types);
    if (bound_names_.size() > 1) require_distinct(bound_names_, bound_twice);
  }
}

void Parser::gather_bound_names(PatternId id, bool of_types) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { gather_bound_names(id, of_types); });
  const auto visit = [&](PatternId child) { gather_bound_names(child, of_types); };
  switch (ast_.kind(id)) {
    case PatternKind::variable:
      if (!of_types) bound_names_.push_back({ast_.get<VariablePattern>(id).name, ast_.range(id)});
      break;
    case PatternKind::exists:
      for (const TypeParameterId variable : ast_[ast_.get<ExistsPattern>(id).variables]) {
        if (of_types) bound_names_.push_back(ast_[variable].name);
      }
      visit(ast_.get<ExistsPattern>(id).inner);
      break;
    case PatternKind::dyn: visit(ast_.get<DynPattern>(id).inner); break;
    case PatternKind::union_case: visit(ast_.get<CasePattern>(id).payload); break;
    case PatternKind::annotate: visit(ast_.get<AnnotatePattern>(id).inner); break;
    case PatternKind::nominal: visit(ast_.get<NominalPattern>(id).inner); break;
    case PatternKind::either: gather_alternatives(ast_.get<OrPattern>(id), of_types); break;
    case PatternKind::pair:
      visit(ast_.get<PairPattern>(id).first);
      visit(ast_.get<PairPattern>(id).second);
      break;
    case PatternKind::both:
      visit(ast_.get<AndPattern>(id).left);
      visit(ast_.get<AndPattern>(id).right);
      break;
    case PatternKind::record:
      for (const FieldPattern& field : ast_[ast_.get<RecordPattern>(id).fields]) visit(field.pattern);
      break;
    case PatternKind::array:
      for (const PatternId element : ast_[ast_.get<ArrayPattern>(id).elements]) visit(element);
      break;
    default: break;
  }
}

void Parser::gather_alternatives(OrPattern either, bool of_types) {
  const std::size_t left_start = bound_names_.size();
  gather_bound_names(either.left, of_types);
  const std::size_t right_start = bound_names_.size();
  gather_bound_names(either.right, of_types);
  const auto left = std::span<const Identifier>(bound_names_).subspan(left_start, right_start - left_start);
  const auto right = std::span<const Identifier>(bound_names_).subspan(right_start);
  require_distinct(right, bound_twice);
  for (const Identifier* lone : {first_absent(left, right), first_absent(right, left)}) {
    if (lone != nullptr) fail_about(ErrorCode::uneven_or_pattern, *lone, "`{}` is bound on only one side of a `|`");
  }
  bound_names_.resize(right_start);
}

}  // namespace hopacsota::core::syntax
