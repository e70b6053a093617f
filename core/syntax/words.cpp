#include "core/syntax/words.h"

#include <algorithm>
#include <utility>

#include "core/syntax/characters.h"

namespace hopacsota::core::syntax {
namespace {

constexpr auto keywords = std::to_array<std::pair<std::string_view, TokenKind>>({
    {"_", TokenKind::wildcard},
    {"and", TokenKind::keyword_and},
    {"as", TokenKind::keyword_as},
    {"elif", TokenKind::keyword_elif},
    {"else", TokenKind::keyword_else},
    {"exists", TokenKind::keyword_exists},
    {"forall", TokenKind::keyword_forall},
    {"fun", TokenKind::keyword_fun},
    {"function", TokenKind::keyword_function},
    {"if", TokenKind::keyword_if},
    {"in", TokenKind::keyword_in},
    {"inl", TokenKind::keyword_inl},
    {"instance", TokenKind::keyword_instance},
    {"join", TokenKind::keyword_join},
    {"join_backend", TokenKind::keyword_join_backend},
    {"let", TokenKind::keyword_let},
    {"match", TokenKind::keyword_match},
    {"nominal", TokenKind::keyword_nominal},
    {"open", TokenKind::keyword_open},
    {"prototype", TokenKind::keyword_prototype},
    {"real", TokenKind::keyword_real},
    {"rec", TokenKind::keyword_rec},
    {"then", TokenKind::keyword_then},
    {"type", TokenKind::keyword_type},
    {"typecase", TokenKind::keyword_typecase},
    {"union", TokenKind::keyword_union},
    {"when", TokenKind::keyword_when},
    {"with", TokenKind::keyword_with},
    {"without", TokenKind::keyword_without},
    {"inb", TokenKind::keyword_reserved},
    {"inm", TokenKind::keyword_reserved},
});

constexpr auto signs = std::to_array<std::pair<std::string_view, Sign>>({
    {"&", Sign::ampersand},    {"->", Sign::arrow},
    {"<-", Sign::assign},      {"`", Sign::backtick},
    {"`@", Sign::backtick_at}, {"`$", Sign::backtick_dollar},
    {"|", Sign::bar},          {"!!!!", Sign::builtin},
    {":", Sign::colon},        {",", Sign::comma},
    {"::", Sign::cons},        {"$", Sign::dollar},
    {".", Sign::dot},          {"``", Sign::double_backtick},
    {"=", Sign::equals},       {"=>", Sign::fat_arrow},
    {"&&", Sign::logical_and}, {"||", Sign::logical_or},
    {"#=", Sign::modify},      {";", Sign::semicolon},
    {"^^", Sign::concatenate}, {"*", Sign::star},
    {"~", Sign::tilde},
});

OperatorRule rule_for(std::string_view text, const Dialect& dialect) {
  while (text.size() > 1 && text.front() == '.') text.remove_prefix(1);
  OperatorRule longest{"", 0};
  for (const std::span<const OperatorRule> rules :
       {std::span<const OperatorRule>(shared_operators), dialect.operators}) {
    for (const OperatorRule& rule : rules) {
      if (rule.spelling.size() > longest.spelling.size() && text.starts_with(rule.spelling)) longest = rule;
    }
  }
  return longest;
}

}  // namespace

Words::Words(const Dialect& dialect, sched::Interner& names) : dialect_(dialect), names_(names), tokens_(256) {
  for (const auto& [text, kind] : keywords) tokens_.emplace(text, Token{.kind = kind});
  tokens_.emplace("false", Token{.payload = 0, .kind = TokenKind::literal, .type = Primitive::boolean});
  tokens_.emplace("true", Token{.payload = 1, .kind = TokenKind::literal, .type = Primitive::boolean});
  for (const auto& [sign, word] : dialect.abbreviations) tokens_.emplace(sign, Token(find(word)));
}

const Token& Words::add(std::string_view text) {
  Token token{.payload = Name(names_, text).word()};
  if (classify(text.front()) == CharacterClass::sign) {
    const OperatorRule rule = rule_for(text, dialect_);
    token.kind = TokenKind::infix;
    token.level = rule.level;
    token.grouping = rule.grouping;
    for (const auto& [sign_text, sign] : signs) {
      if (sign_text == text) token.sign = sign;
    }
  } else {
    token.kind = is_upper_case(first_character(text).point) ? TokenKind::upper_name : TokenKind::lower_name;
  }
  return tokens_.emplace(text, token).first->second;
}

std::string_view spelling(Sign sign) {
  for (const auto& [text, candidate] : signs) {
    if (candidate == sign) return text;
  }
  return {};
}

std::string_view spelling(TokenKind kind) {
  switch (kind) {
    case TokenKind::open_round: return "(";
    case TokenKind::close_round:
    case TokenKind::close_splice: return ")";
    case TokenKind::open_square: return "[";
    case TokenKind::close_square: return "]";
    case TokenKind::open_curly: return "{";
    case TokenKind::close_curly: return "}";
    default: break;
  }
  for (const auto& [text, candidate] : keywords) {
    if (candidate == kind) return text;
  }
  return {};
}

}  // namespace hopacsota::core::syntax
