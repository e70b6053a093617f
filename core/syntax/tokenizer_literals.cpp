// Numbers, strings, characters and macros.

#include <fmt/core.h>

#include <charconv>

#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {
namespace {

char unescaped(char letter) {
  switch (letter) {
    case 'b': return '\b';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return letter;
  }
}

}  // namespace

void Tokenizer::read_digits() {
  for (; classify(peek()) == CharacterClass::digit || peek() == '_'; ++at_) {
    if (peek() != '_') buffer_ += peek();
  }
}

bool Tokenizer::read_number() {
  if (dialect_.has_hex_literals && peek() == '0' && (peek(1) == 'x' || peek(1) == 'X')) return read_hex();
  const Offset begin = at_;
  buffer_.assign(1, text_[at_++]);
  read_digits();
  if (peek() == '.') {
    buffer_ += text_[at_++];
    if (classify(peek()) != CharacterClass::digit) {
      return fault(ErrorCode::malformed_number, {begin, at_}, "a number needs a digit after its point",
                   "if the `.` is an operator, put a space before it");
    }
    read_digits();
  }
  if (peek() == 'i' || peek() == 'u' || peek() == 'f') return read_suffix(begin);
  push({.payload = Name(names_, buffer_).word(), .kind = TokenKind::number}, begin);
  return true;
}

bool Tokenizer::read_suffix(Offset begin) {
  const Offset suffix_begin = at_;
  skip_name();
  const std::string_view suffix = since(suffix_begin);
  for (auto type = Primitive::i8; is_number(type); type = static_cast<Primitive>(static_cast<int>(type) + 1)) {
    if (spelling(type) != suffix) continue;
    if (const std::optional<Literal> literal = parse_number(buffer_, type)) {
      push(*literal, begin);
      return true;
    }
    return fault(ErrorCode::malformed_number, {begin, at_}, fmt::format("`{}` does not fit in `{}`", buffer_, suffix));
  }
  return fault(ErrorCode::malformed_number, {suffix_begin, at_}, fmt::format("`{}` is not a number's suffix", suffix),
               "the suffixes are i8, i16, i32, i64, u8, u16, u32, u64, f32 and f64");
}

bool Tokenizer::read_hex() {
  const Offset begin = at_;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text_.data() + begin + 2, text_.data() + end_, value, 16);
  at_ = static_cast<Offset>(end - text_.data());
  if (error != std::errc{})
    return fault(ErrorCode::malformed_number, {begin, at_}, "`0x` takes hexadecimal digits that fit in 32 bits");
  push(Literal::of_integer(Primitive::i32, value), begin);
  return true;
}

bool Tokenizer::read_string() {
  const Offset begin = at_++;
  buffer_.clear();
  for (; peek() != '"'; ++at_) {
    const bool is_escape = peek() == '\\';
    if (is_escape) ++at_;
    if (at_ >= end_) {
      return fault(ErrorCode::unclosed_quote, {begin, begin + 1}, "this string is not closed on its line",
                   "write a line break as `\\n`");
    }
    buffer_ += is_escape ? unescaped(peek()) : peek();
  }
  ++at_;
  push(Literal::of_string(Name(names_, buffer_)), begin);
  return true;
}

bool Tokenizer::read_raw_string() {
  const Offset begin = at_;
  at_ += 2;
  const std::size_t length = rest().find('"');
  if (length == std::string_view::npos)
    return fault(ErrorCode::unclosed_quote, {begin, at_}, "this raw string is not closed on its line");
  const Name text(names_, rest().substr(0, length));
  at_ += static_cast<Offset>(length) + 1;
  push(Literal::of_string(text), begin);
  return true;
}

bool Tokenizer::read_character() {
  const Offset begin = at_++;
  const bool is_escape = peek() == '\\';
  if (is_escape) ++at_;
  Character character{};
  if (at_ < end_) character = first_character(rest());
  if (is_escape && character.bytes == 1) character.point = static_cast<unsigned char>(unescaped(peek()));
  if (is_escape && peek() == '0' && dialect_.has_later_escapes) character.point = 0;
  at_ += character.bytes;
  if (peek() != '\'')
    return fault(ErrorCode::unclosed_quote, {begin, begin + 1}, "a `'` must be closed after one character");
  ++at_;
  if (character.point > 0xFFFF) {
    return fault(ErrorCode::malformed_token, {begin, at_}, "this character does not fit in a `char`",
                 "a `char` is one UTF-16 code unit: use a string");
  }
  push(Literal{Primitive::character, character.point}, begin);
  return true;
}

PieceKind Tokenizer::splice_kind(char sigil) const {
  switch (sigil) {
    case '!': return PieceKind::term;
    case '`': return PieceKind::type;
    case '@': return PieceKind::type_literal;
    case '#': return dialect_.has_macro_splices ? PieceKind::spliced_term : PieceKind::text;
    default: return PieceKind::text;
  }
}

bool Tokenizer::read_macro() {
  const std::size_t tokens_before = block_->tokens.size();
  const char quote = peek(1);
  at_ += 2;
  push({.kind = TokenKind::open_macro}, at_ - 2);
  if (read_macro_pieces(quote)) return true;
  block_->tokens.resize(tokens_before);
  return false;
}

bool Tokenizer::read_macro_pieces(char quote) {
  const Token opening = block_->tokens.back();
  while (true) {
    read_macro_text(quote);
    if (at_ >= end_) return fault(ErrorCode::unclosed_quote, opening.at, "this macro is not closed on its line");
    if (peek() == quote) break;
    if (!read_splice(quote)) return false;
  }
  if (opening.at.begin < line_begin_) shift_ = opening.column + 1;
  push({.kind = TokenKind::close_macro}, at_++);
  return true;
}

void Tokenizer::read_macro_text(char quote) {
  const Offset begin = at_;
  TokenKind kind = TokenKind::macro_text;
  const std::int32_t column = column_of(begin);
  buffer_.clear();
  for (; at_ < end_ && peek() != quote; ++at_) {
    if (peek() == '\\' && at_ + 1 == end_ && continue_below()) {
      while (peek() == ' ') ++at_;
      --at_;
      continue;
    }
    if (peek() == '\\' && peek(1) == 'v') {
      kind = TokenKind::macro_text_with_result;
    } else if (peek() == '\\' && at_ + 1 < end_) {
      ++at_;
      buffer_ += dialect_.has_macro_control_escapes ? unescaped(peek()) : peek();
      continue;
    } else if (splice_kind(peek()) != PieceKind::text) {
      // A doubled sigil stands for itself.
      if (peek(1) != peek()) break;
      ++at_;
    }
    buffer_ += peek();
  }
  if (!buffer_.empty()) push({.payload = Name(names_, buffer_).word(), .column = column, .kind = kind}, begin);
}

bool Tokenizer::read_splice(char quote) {
  const Offset begin = at_++;
  const char sigil = text_[begin];
  if (peek() == '(') return read_spliced_expression(begin, splice_kind(sigil));
  // Only borrowed, as every value in a macro is here.
  if (sigil == '!' && peek() == '&' && dialect_.has_later_escapes) ++at_;
  const Offset name = at_;
  if (!starts_name(at_)) {
    return fault(ErrorCode::malformed_token, {begin, at_},
                 fmt::format("a name or a `(` must follow `{}` in a macro", sigil),
                 fmt::format("write `{0}{0}` for the character itself", sigil));
  }
  skip_name();
  // The name's last `'` closes the macro if nothing else could.
  if (dialect_.has_later_escapes && text_[at_ - 1] == quote && rest().find(quote) == std::string_view::npos &&
      !rest().ends_with('\\'))
    --at_;
  push({.payload = Name(names_, since(name)).word(), .kind = TokenKind::macro_name, .piece = splice_kind(sigil)},
       begin);
  return true;
}

bool Tokenizer::read_spliced_expression(Offset begin, PieceKind piece) {
  // The splice ends at the bracket that balances its own, even one within quotes.
  Offset close = ++at_;
  for (std::size_t depth = 1; close < end_; ++close) {
    if (text_[close] == '(') ++depth;
    if (text_[close] == ')' && --depth == 0) break;
  }
  if (close == end_) return fault(ErrorCode::unclosed_quote, {begin, at_}, "this splice is not closed on its line");
  if (close == at_) return fault(ErrorCode::malformed_token, {begin, close + 1}, "this splice is empty");

  push({.kind = TokenKind::open_splice, .piece = piece}, begin);
  const Offset outer_end = std::exchange(end_, close);
  // After a fault within the splice, the rest of the line may show more.
  stack_.deeper([&] { read_tokens(); });
  end_ = outer_end;
  at_ = close + 1;
  push({.kind = TokenKind::close_splice}, close);
  return true;
}

}  // namespace hopacsota::core::syntax
