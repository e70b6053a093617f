// Tokens that must come next, and what to say when they do not.

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

bool is_closing(TokenKind kind) {
  return kind == TokenKind::close_round || kind == TokenKind::close_square || kind == TokenKind::close_curly;
}

std::string describe(const Token& token, std::string_view text) {
  if (token.kind == TokenKind::end_of_block) return "the end of the definition";
  if (token.kind == TokenKind::literal && token.type == Primitive::string) return "a string";
  if (token.kind == TokenKind::open_macro) return "a macro";
  const std::string_view source = text.substr(token.at.begin, token.at.end - token.at.begin);
  if (token.kind == TokenKind::prefix) return fmt::format("the prefix operator `{}`", source);
  return fmt::format("{}`{}`", token.kind > TokenKind::wildcard ? "the keyword " : "", source);
}

}  // namespace

void Parser::expect(TokenKind kind) {
  if (!accept(kind)) expected_token(spelling(kind));
}

void Parser::expect(Sign sign) {
  if (!accept(sign)) expected_token(spelling(sign));
}

void Parser::close(TokenKind kind, const Token& opening) {
  if (!accept(kind)) expected_token(spelling(kind), &opening);
}

Identifier Parser::lower_name(std::string_view what) {
  if (is(TokenKind::upper_name)) {
    fail_about(ErrorCode::unexpected_token, take_name(), "`{}` cannot start with a capital here",
               "only the cases of unions are named with capitals");
  }
  if (!is(TokenKind::lower_name)) expected(what);
  return take_name();
}

Identifier Parser::name_or_operator(std::string_view what, bool allows_upper_case) {
  if (allows_upper_case && is_name()) return take_name();
  if (!is(TokenKind::open_round)) return lower_name(what);
  const Token& opening = take();
  if (!is(TokenKind::infix)) expected("an operator");
  const Identifier name = take_name();
  close(TokenKind::close_round, opening);
  return name;
}

Literal Parser::default_number(const Token& token) {
  const std::string_view digits = token.name().text();
  const Primitive type = digits.find('.') == std::string_view::npos ? options_.default_int : options_.default_float;
  if (const std::optional<Literal> literal = parse_number(digits, type)) return *literal;
  fail(ErrorCode::malformed_number, token.at, fmt::format("`{}` does not fit in `{}`", digits, spelling(type)),
       "no type is inferred for a number here, so it takes the default one unless it has a suffix");
}

void Parser::fail(ErrorCode code, Range at, std::string_view message, std::string_view note) const {
  Diagnostic diagnostic{code, ast_.span(at), std::string(message)};
  if (!note.empty()) diagnostic.notes.emplace_back(note);
  throw SyntaxError{std::move(diagnostic)};
}

void Parser::fail_about(ErrorCode code, Identifier name, std::string_view message, std::string_view note) const {
  fail(code, name.at, fmt::format(fmt::runtime(message), name.name.text()), note);
}

void Parser::only_bottom_up(Range at, std::string_view what) const {
  fail(ErrorCode::wrong_segment, at, fmt::format("{} belongs in bottom-up code", what),
       "put it under `real`, or in a `.spir` file");
}

void Parser::expected_token(std::string_view spelling, const Token* opening) const {
  expected(fmt::format("`{}`", spelling), opening);
}

void Parser::expected(std::string_view what, const Token* opening) const {
  Diagnostic diagnostic{ErrorCode::unexpected_token, ast_.span(next_->at),
                        fmt::format("expected {}, found {}", what, describe(*next_, text_))};
  if (opening != nullptr) {
    diagnostic.notes.push_back(
        fmt::format("{} at {} is still open", describe(*opening, text_), position(opening->at.begin)));
  }
  explain_mismatch(diagnostic);
  throw SyntaxError{std::move(diagnostic)};
}

void Parser::fail_on_leftover() const {
  if (is_closing(next_->kind))
    fail(ErrorCode::unexpected_token, next_->at, fmt::format("{} closes nothing", describe(*next_, text_)));
  if (!starts_line(*next_)) expected("the end of the line");
  Diagnostic diagnostic{ErrorCode::wrong_indentation, ast_.span(next_->at),
                        fmt::format("{} continues nothing at this indentation", describe(*next_, text_))};
  diagnostic.notes.emplace_back(
      "statements of one block start in one column, and a line that continues a form starts no further left than it");
  explain_mismatch(diagnostic);
  throw SyntaxError{std::move(diagnostic)};
}

void Parser::explain_mismatch(Diagnostic& diagnostic) const {
  if (top_down_ && (is(TokenKind::keyword_typecase) || is(TokenKind::keyword_forall)))
    only_bottom_up(next_->at, fmt::format("a `{}` expression", spelling(next_->kind)));
  if (is(TokenKind::prefix))
    diagnostic.notes.emplace_back("an operator with a space before it and none after it is a prefix operator");
  if (is(TokenKind::keyword_reserved)) diagnostic.notes.emplace_back("the word is reserved, so it cannot be a name");
  if (is(TokenKind::end_of_block))
    diagnostic.notes.emplace_back("a definition ends before the next line that starts in the first column");
}

bool Parser::starts_line(const Token& token) const {
  if (&token == block_->tokens.data()) return true;
  const Offset gap = (&token)[-1].at.end;
  return text_.substr(gap, token.at.begin - gap).find('\n') != std::string_view::npos;
}

std::string Parser::position(Offset offset) const {
  const std::string_view before = text_.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  counted_.line += std::ranges::count(before.substr(counted_.offset), '\n');
  counted_.offset = offset;
  return fmt::format("line {}, column {}", counted_.line,
                     std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; }) + 1);
}

void Parser::require_distinct(std::span<const Identifier> names, std::string_view message) const {
  constexpr std::size_t few = 16;
  tsl::robin_set<Name> seen;
  for (const Identifier& name : names) {
    if (names.size() > few && seen.insert(name.name).second) continue;
    const Identifier& first = *std::ranges::find(names, name.name, &Identifier::name);
    if (&first != &name)
      fail_about(ErrorCode::repeated_name, name, message, "the first is at " + position(first.at.begin));
  }
}

}  // namespace hopacsota::core::syntax
