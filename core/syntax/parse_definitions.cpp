// Top-level blocks.

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {

Parser::Parser(Ast& ast, std::string_view text, const ParseOptions& options, sched::Interner& names,
               sched::Stack& stack)
    : ast_(ast),
      text_(text),
      options_(options),
      dialect_(*options.dialect),
      names_(names),
      stack_(stack),
      cons_(names, "Cons"),
      nil_(names, "Nil") {}

std::optional<Item> Parser::parse_block(const Block& block) {
  block_ = &block;
  next_ = block.tokens.data();
  top_down_ = options_.top_down;
  argument_floor_ = operator_floor_ = no_floor;
  const Offset begin = here();
  const NodeCounts first = ast_.counts();
  if (accept_word("test")) {
    skip_test();
    return std::nullopt;
  }
  const bool continues = accept(TokenKind::keyword_and);
  Item item{};
  if (is(TokenKind::keyword_inl) || is(TokenKind::keyword_let)) {
    item = term_item(continues);
  } else if (is(TokenKind::keyword_union)) {
    item = union_item(continues);
  } else if (continues) {
    expected("`inl`, `let` or `union`");
  } else if (accept(TokenKind::keyword_type)) {
    item = type_item(StatementKind::alias, plain_type);
  } else if (accept(TokenKind::keyword_nominal)) {
    const bool is_private = accept_word("private");
    item = type_item(StatementKind::nominal, type_with_terms);
    item.definition.is_private = is_private;
  } else if (accept(TokenKind::keyword_prototype)) {
    item = prototype_item();
  } else if (accept(TokenKind::keyword_instance)) {
    item = instance_item();
  } else if (accept(TokenKind::keyword_open)) {
    item = {StatementKind::open, {.at = {}, .path = module_path()}};
  } else {
    expected("a definition");
  }
  if (!is(TokenKind::end_of_block)) fail_on_leftover();
  item.definition.at = since(begin);
  item.definition.first = first;
  item.definition.end = ast_.counts();
  item.continues = continues;
  return item;
}

/// Such a word is a name anywhere else.
bool Parser::accept_word(std::string_view word) {
  return dialect_.has_later_forms && is(TokenKind::lower_name) && next_->name().text() == word &&
         accept(TokenKind::lower_name);
}

/// `test NAME MODES =`, and below it a body, which must parse unless it holds definitions or is meant to fail.
void Parser::skip_test() {
  const auto accept_string = [&] { return next_->type == Primitive::string && accept(TokenKind::literal); };
  if (!is_name() && spelling(next_->kind).empty()) expected("the test's name");
  take();
  bool has_term = true;
  while (!accept(Sign::equals)) {
    if (accept_word("static")) {
      has_term = false;
    } else if (accept_word("fails")) {
      has_term = false;
      while (is_name()) take();
      if (!accept_string()) expected("the text that the test fails with");
    } else if (accept_word("no_agree")) {
      accept_string();
    } else if (!accept_word("print_code") && !accept_word("ignore") && !accept_word("build_only")) {
      expected("`=`, or a test's mode: `static`, `fails`, `ignore`, `build_only`, `print_code` or `no_agree`");
    }
  }
  if (is(TokenKind::end_of_block)) return;
  if (!starts_line(*next_)) expected("a new line for the test's body");
  if (!has_term) return;
  term();
  if (!is(TokenKind::end_of_block)) fail_on_leftover();
}

Item Parser::term_item(bool continues) {
  const Binding bound = binding(continues);
  if (!is(TokenKind::end_of_block)) fail_on_leftover();
  if (ast_.kind(bound.pattern) != PatternKind::variable)
    fail(ErrorCode::malformed_definition, ast_.range(bound.pattern),
         "a top-level definition takes a name, not a pattern");
  const Identifier name{ast_.get<VariablePattern>(bound.pattern).name, ast_.range(bound.pattern)};
  TermId value = bound.value;
  while (ast_.kind(value) == TermKind::annotate) value = ast_.get<Annotate>(value).value;
  if (!is_function(value)) {
    fail_about(ErrorCode::malformed_definition, name, "`{}` is at the top level, so it must be a function",
               "give it a parameter, such as `()`");
  }
  return {bound.is_recursive ? StatementKind::recursive_terms : StatementKind::term,
          {.at = {}, .name = name, .term = bound.value}};
}

Item Parser::union_item(bool continues) {
  take();
  const bool is_recursive = continues || accept(TokenKind::keyword_rec);
  const bool is_private = !continues && accept_word("private");
  Definition definition{.at = {}, .name = lower_name("the union's name"), .is_private = is_private};
  Pending<TypeParameterId> parameters(*this);
  type_parameters(parameters, false);
  definition.parameters = keep(parameters);
  expect(Sign::equals);
  definition.type = union_cases(is_recursive ? UnionLayout::heap : UnionLayout::stack);
  return {is_recursive ? StatementKind::recursive_nominals : StatementKind::nominal, definition};
}

TypeId Parser::union_cases(UnionLayout layout) {
  const Offset begin = here();
  const Column start = column();
  Pending<UnionCase> cases(*this);
  accept(Sign::bar);
  do {
    if (!is(TokenKind::upper_name)) expected("a case, whose name starts with a capital");
    const Identifier name = take_name();
    if (accept(Sign::colon)) {
      cases.add({name, type(plain_type), false});
    } else if (accept(Sign::cons)) {
      cases.add({name, quantified_type(plain_type), true});
    } else {
      cases.add({name, add(name.at, UnitType{}), false});
    }
  } while (accept_from(start, Sign::bar));
  require_distinct(
      cases.view(), [](const UnionCase& each) { return each.name; }, "the case `{}` is defined twice");
  return add(since(begin), UnionType{keep(cases), layout});
}

Item Parser::type_item(StatementKind kind, TypeForms forms) {
  Definition definition{.at = {}, .name = lower_name("the type's name")};
  Pending<TypeParameterId> parameters(*this);
  type_parameters(parameters, false);
  definition.parameters = keep(parameters);
  expect(Sign::equals);
  definition.type = type(forms);
  return {kind, definition};
}

Item Parser::prototype_item() {
  Definition definition{.at = {}, .name = name_or_operator("the prototype's name", false)};
  Pending<TypeParameterId> parameters(*this);
  parameters.add(add_parameter({lower_name("the type variable that selects the instance")}));
  type_parameters(parameters, true);
  definition.parameters = keep(parameters);
  expect(Sign::colon);
  definition.type = quantified_type(plain_type);
  return {StatementKind::prototype, definition};
}

Item Parser::instance_item() {
  Definition definition{.at = {}, .name = name_or_operator("a prototype's name", false)};
  definition.path = keep_one(lower_name("the name of a nominal or a union"));
  Pending<TypeParameterId> parameters(*this);
  type_parameters(parameters, true);
  definition.parameters = keep(parameters);
  expect(Sign::equals);
  definition.term = term();
  return {StatementKind::instance, definition};
}

List<Identifier> Parser::module_path() {
  Pending<Identifier> path(*this);
  path.add(lower_name("a module's name"));
  while (is(TokenKind::symbol)) path.add(take_name());
  return keep(path);
}

}  // namespace hopacsota::core::syntax
