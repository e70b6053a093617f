#include "core/syntax/tokenizer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/utf8.h"

namespace hopacsota::core::syntax {
namespace {

TokenKind bracket_kind(char bracket) {
  switch (bracket) {
    case '(': return TokenKind::open_round;
    case ')': return TokenKind::close_round;
    case '[': return TokenKind::open_square;
    case ']': return TokenKind::close_square;
    case '{': return TokenKind::open_curly;
    default: return TokenKind::close_curly;
  }
}

bool is_ascii(std::string_view text) {
  std::array<std::uint64_t, 4> words{};
  std::uint64_t bits = 0;
  for (; text.size() >= sizeof words; text.remove_prefix(sizeof words)) {
    std::memcpy(words.data(), text.data(), sizeof words);
    bits |= words[0] | words[1] | words[2] | words[3];
  }
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return (bits & 0x8080808080808080U) == 0;
}

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t") == std::string_view::npos; }

}  // namespace

std::optional<Diagnostic> encoding_error(FileId file, std::string_view text) {
  const std::size_t offset = first_invalid_utf8(text);
  if (offset == std::string_view::npos) return std::nullopt;
  const auto begin = static_cast<std::uint32_t>(offset);
  return Diagnostic{.code = ErrorCode::source_not_utf8,
                    .span = {file, begin, begin + 1},
                    .message = fmt::format("the byte 0x{:02X} is not UTF-8", static_cast<unsigned char>(text[offset])),
                    .notes = {"save the file as UTF-8"}};
}

Tokenizer::Tokenizer(FileId file, std::string_view text, const Dialect& dialect, sched::Interner& names,
                     sched::Stack& stack, std::uint32_t begin)
    : file_(file),
      text_(text),
      dialect_(dialect),
      names_(names),
      stack_(stack),
      words_(text, dialect, names),
      next_line_(begin),
      text_is_ascii_(is_ascii(text.substr(begin))) {}

bool Tokenizer::starts_statement(Offset line) const {
  constexpr std::size_t longest = std::string_view("prototype ").size();
  if (classify(text_[line]) == CharacterClass::blank) return false;
  const std::size_t size = text_.substr(line, longest).find(' ');
  if (size == std::string_view::npos) return false;
  switch (words_.keyword(text_.substr(line, size))) {
    case TokenKind::keyword_inl:
    case TokenKind::keyword_instance:
    case TokenKind::keyword_let:
    case TokenKind::keyword_nominal:
    case TokenKind::keyword_open:
    case TokenKind::keyword_prototype:
    case TokenKind::keyword_type:
    case TokenKind::keyword_union: return true;
    default: return false;
  }
}

Tokenizer::Offset Tokenizer::line_after(Offset line) {
  Block ignored;
  block_ = &ignored;
  start_line(line);
  read_tokens();
  block_ = nullptr;
  return line_end_ + 1;
}

bool Tokenizer::read(Block& block) {
  block.tokens.clear();
  block.faults.clear();
  block.after_comment = std::exchange(ending_comment_, {});
  block_ = &block;
  if (next_line_ >= text_.size()) return false;

  bool has_head = false;
  // Any other line that ends the block is read to find that out, and again for the next block.
  while (next_line_ < text_.size() && !(has_head && starts_statement(next_line_))) {
    start_line(next_line_);
    comment_ = {};
    const std::size_t tokens_before = block.tokens.size();
    const std::size_t faults_before = block.faults.size();
    read_tokens();

    const bool is_head = block.tokens.size() > tokens_before && block.tokens[tokens_before].column == 0;
    const bool is_comment = !dialect_.has_multiline_tokens && comment_.end != 0 && comment_.begin == line_begin_;
    if (has_head && (is_head || is_comment)) {
      block.tokens.resize(tokens_before);
      block.faults.erase(block.faults.begin() + static_cast<std::ptrdiff_t>(faults_before), block.faults.end());
      if (is_comment) ending_comment_ = comment_;
      break;
    }
    has_head = has_head || is_head;
    next_line_ = line_end_ + 1;
  }
  const Offset last = block.tokens.empty() ? 0 : block.tokens.back().at.end;
  block.tokens.push_back({.at = {last, last}});
  return true;
}

void Tokenizer::start_line(Offset begin) {
  at_ = counted_to_ = line_begin_ = begin;
  end_ = line_end_ = static_cast<Offset>(std::min(text_.find('\n', at_), text_.size()));
  counted_columns_ = shift_ = 0;
  line_is_ascii_ = text_is_ascii_ || is_ascii(rest());
}

std::int32_t Tokenizer::count_columns_to(Offset offset) {
  for (; counted_to_ < offset; ++counted_to_) {
    const auto byte = static_cast<unsigned char>(text_[counted_to_]);
    if ((byte & 0xC0) != 0x80) counted_columns_ += byte >= 0xF0 ? 2 : 1;
  }
  return counted_columns_;
}

void Tokenizer::push(Literal literal, Offset begin) {
  push({.payload = literal.bits, .kind = TokenKind::literal, .type = literal.type}, begin);
}

bool Tokenizer::fault(ErrorCode code, Range at, std::string message, std::string note) {
  Diagnostic& diagnostic = block_->faults.emplace_back(Diagnostic{code, {file_, at.begin, at.end}, std::move(message)});
  if (!note.empty()) diagnostic.notes.push_back(std::move(note));
  diagnostic.severity = code == ErrorCode::malformed_comment ? Severity::warning : Severity::error;
  return false;
}

bool Tokenizer::follows_separator(Offset offset) const {
  return offset == line_begin_ || text_[offset - 1] == ' ' || classify(text_[offset - 1]) == CharacterClass::opening;
}

bool Tokenizer::starts_name(Offset offset) const {
  if (offset >= end_) return false;
  const CharacterClass first = classify(text_[offset]);
  return first == CharacterClass::letter ||
         (first == CharacterClass::wide && is_letter(first_character(text_.substr(offset)).point));
}

bool Tokenizer::starts_double_colon_member() const {
  return dialect_.has_double_colon_members && rest().starts_with("::") && (peek(2) == '(' || starts_name(at_ + 2));
}

void Tokenizer::skip_name() {
  Offset at = at_;
  while (at < end_) {
    const CharacterClass next = classify(text_[at]);
    if (next >= CharacterClass::letter && next <= CharacterClass::apostrophe) {
      ++at;
      continue;
    }
    if (next != CharacterClass::wide) break;
    const Character wide = first_character(text_.substr(at));
    if (!is_letter(wide.point) && !is_digit(wide.point)) break;
    at += wide.bytes;
  }
  at_ = at;
}

void Tokenizer::skip_signs() {
  while (classify(peek()) == CharacterClass::sign) ++at_;
}

bool Tokenizer::read_tokens() {
  while (true) {
    Offset at = at_;
    while (at < end_ && text_[at] == ' ') ++at;
    at_ = at;
    if (at_ == end_) return true;
    if (!read_token()) return false;
  }
}

bool Tokenizer::read_token() {
  const char first = text_[at_];
  switch (classify(first)) {
    case CharacterClass::letter: return read_name();
    case CharacterClass::digit: return read_number();
    case CharacterClass::apostrophe: return read_character();
    case CharacterClass::sign: return read_sign();
    case CharacterClass::opening:
      if (dialect_.has_multiline_tokens && rest().starts_with("(*") && (peek(2) == ' ' || peek(2) == '\n'))
        return read_block_comment();
      [[fallthrough]];
    case CharacterClass::closing: push({.kind = bracket_kind(first)}, at_++); return true;
    case CharacterClass::blank: return read_tab();
    case CharacterClass::wide: return starts_name(at_) ? read_name() : read_stray();
    case CharacterClass::other: break;
  }
  if (first != '"') return read_stray();
  return dialect_.has_multiline_tokens && rest().starts_with(R"(""")") ? read_block_string() : read_string();
}

bool Tokenizer::read_name() {
  const Offset begin = at_;
  skip_name();
  if (peek() == ':' && !starts_double_colon_member()) {
    return fault(ErrorCode::malformed_token, {at_, at_ + 1}, "a `:` cannot touch the name before it",
                 fmt::format("put a space after `{}`", since(begin)));
  }
  push(words_.find(since(begin)), begin);
  return true;
}

bool Tokenizer::read_sign() {
  const Offset begin = at_;
  const char first = peek();
  const char second = peek(1);
  if (first == '$' && (second == '"' || second == '\'')) return read_macro();
  if (first == '-' && classify(second) == CharacterClass::digit && follows_separator(begin)) return read_number();
  if (first == '.' && (second == '(' || starts_name(at_ + 1))) return read_symbol(1);
  if (first == ':' && starts_double_colon_member()) return read_symbol(2);
  if (first == '@' && second == '"') return read_raw_string();
  if (first == '/' && second == '/') return read_comment();

  skip_signs();
  Token token = words_.find(since(begin));
  // An abbreviation may touch the separator after it, as a word may.
  if (const std::size_t last = dialect_.abbreviations.empty() ? SIZE_MAX : since(begin).find_last_not_of(",;");
      last < at_ - begin - 1 && token.kind == TokenKind::infix) {
    if (const Token word = words_.find(text_.substr(begin, last + 1)); word.kind != TokenKind::infix) {
      token = word;
      at_ = begin + static_cast<Offset>(last) + 1;
    }
  }
  const CharacterClass next = classify(peek());
  if (token.kind == TokenKind::infix && next != CharacterClass::blank && next != CharacterClass::closing &&
      follows_separator(begin))
    token.kind = TokenKind::prefix;
  push(token, begin);
  return true;
}

bool Tokenizer::read_symbol(Offset mark_size) {
  const Offset begin = std::exchange(at_, at_ + mark_size);
  const std::string_view mark = since(begin);
  std::string_view name;
  if (peek() == '(') {
    ++at_;
    skip_signs();
    name = since(begin + mark_size + 1);
    if (name.empty() || peek() != ')') {
      return fault(ErrorCode::malformed_token, {begin, at_},
                   fmt::format("`{0}(` must hold one operator, as in `{0}(+)`", mark),
                   fmt::format("if the `{}` is an operator, put a space after it", mark));
    }
    ++at_;
  } else {
    skip_name();
    name = since(begin + mark_size);
  }
  push({.payload = Name(names_, name).word(), .kind = TokenKind::symbol}, begin);
  return true;
}

bool Tokenizer::read_comment() {
  const Offset begin = at_;
  at_ += 2;
  if (dialect_.has_doc_comments) {
    while (peek() == '/') ++at_;
    if (peek() == '!' || (dialect_.has_later_escapes && (peek() == '-' || peek() == '>'))) ++at_;
  }
  const Range marker{begin, at_};
  if (end_ != line_end_) return fault(ErrorCode::malformed_token, marker, "a macro's splice cannot hold a comment");
  // An empty comment is like an empty line, whether or not an editor has trimmed it.
  if (!is_blank(rest())) {
    if (peek() != ' ') return fault(ErrorCode::malformed_comment, marker, "a comment needs a space after its `//`");
    comment_ = {begin, end_};
  }
  at_ = end_;
  return true;
}

bool Tokenizer::read_tab() {
  const Offset tab = at_;
  while (peek() == ' ' || peek() == '\t') ++at_;
  if (at_ != end_ && !rest().starts_with("//")) {
    return fault(ErrorCode::tab_between_tokens, {tab, tab + 1}, "a tab cannot indent or separate tokens",
                 "indentation has meaning in Spiral and a tab has no fixed width: use spaces");
  }
  return true;
}

bool Tokenizer::read_stray() {
  const Character stray = first_character(rest());
  return fault(ErrorCode::stray_character, {at_, at_ + stray.bytes},
               fmt::format("the character U+{:04X} can only stand in a string or a comment",
                           static_cast<std::uint32_t>(stray.point)));
}

}  // namespace hopacsota::core::syntax
