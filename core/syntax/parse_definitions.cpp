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

Item Parser::parse_block(const Block& block) {
  block_ = &block;
  next_ = block.tokens.data();
  top_down_ = options_.top_down;
  const Offset begin = here();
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
    item = type_item(StatementKind::nominal, type_with_terms);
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
  item.continues = continues;
  return item;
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
  Definition definition{.at = {}, .name = lower_name("the union's name")};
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
