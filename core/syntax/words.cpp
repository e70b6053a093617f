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

constexpr std::size_t keyword_places = 256;
constexpr std::size_t first_place_of(std::string_view word) {
  return (static_cast<unsigned char>(word.front()) * 7U + static_cast<unsigned char>(word.back()) + word.size() * 31) %
         keyword_places;
}

/// A hash table of positions in `keywords`, from 1.
constexpr std::array<std::uint8_t, keyword_places> keyword_table = [] {
  std::array<std::uint8_t, keyword_places> table{};
  for (std::size_t index = 0; index < keywords.size(); ++index) {
    std::size_t place = first_place_of(keywords[index].first);
    while (table[place] != 0) place = (place + 1) % keyword_places;
    table[place] = static_cast<std::uint8_t>(index + 1);
  }
  return table;
}();

TokenKind kind_of_word(std::string_view word) {
  for (std::size_t place = first_place_of(word); keyword_table[place] != 0; place = (place + 1) % keyword_places) {
    const auto& [text, kind] = keywords[keyword_table[place] - 1];
    if (text == word) return kind;
  }
  return TokenKind::lower_name;
}

OperatorRule rule_for(std::string_view text, const Dialect& dialect) {
  while (text.size() > 1 && text.front() == '.') text.remove_prefix(1);
  OperatorRule longest{"", 0};
  for (const std::span<const OperatorRule> rules :
       {std::span<const OperatorRule>(shared_operators), dialect.operators}) {
    for (const OperatorRule& rule : rules) {
      if (rule.spelling.front() == text.front() && rule.spelling.size() > longest.spelling.size() &&
          text.starts_with(rule.spelling))
        longest = rule;
    }
  }
  return longest;
}

}  // namespace

std::string_view Words::unabbreviated(std::string_view word) const {
  if (classify(word.front()) != CharacterClass::sign) return word;
  for (const Abbreviation& each : dialect_.abbreviations) {
    if (each.sign.front() == word.front() && each.sign == word) return each.word;
  }
  return word;
}

TokenKind Words::keyword(std::string_view word) const { return kind_of_word(unabbreviated(word)); }

Token Words::make(std::string_view word) const {
  word = unabbreviated(word);
  if (classify(word.front()) == CharacterClass::sign) {
    const OperatorRule rule = rule_for(word, dialect_);
    const auto* const sign = std::ranges::find_if(
        signs, [&](const auto& each) { return each.first.front() == word.front() && each.first == word; });
    return {.payload = Name(names_, word).word(),
            .kind = TokenKind::infix,
            .sign = sign != signs.end() ? sign->second : Sign::other,
            .level = rule.level,
            .grouping = rule.grouping};
  }
  if (const TokenKind kind = kind_of_word(word); kind != TokenKind::lower_name) return {.kind = kind};
  if (word == "true" || word == "false")
    return {.payload = word == "true" ? 1U : 0U, .kind = TokenKind::literal, .type = Primitive::boolean};
  const bool is_upper = classify(word.front()) == CharacterClass::wide ? is_upper_case(first_character(word).point)
                                                                       : word.front() >= 'A' && word.front() <= 'Z';
  return {.payload = Name(names_, word).word(), .kind = is_upper ? TokenKind::upper_name : TokenKind::lower_name};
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
