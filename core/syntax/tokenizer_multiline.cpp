// Comments and strings that may span lines.

#include <algorithm>

#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {

bool Tokenizer::continue_below() {
  if (!dialect_.has_multiline_tokens || end_ != line_end_ || line_end_ == text_.size()) return false;
  start_line(line_end_ + 1);
  return true;
}

bool Tokenizer::read_block_comment() {
  const Range opening{at_, at_ + 2};
  at_ = opening.end;
  for (std::size_t depth = 1; depth > 0;) {
    if (at_ == end_) {
      if (!continue_below()) return fault(ErrorCode::unclosed_quote, opening, "this comment is never closed by a `*)`");
    } else if (rest().starts_with("(*)")) {
      at_ += 3;
    } else if (rest().starts_with("(*") || rest().starts_with("*)")) {
      depth = peek() == '(' ? depth + 1 : depth - 1;
      at_ += 2;
    } else {
      ++at_;
    }
  }
  return true;
}

bool Tokenizer::read_block_string() {
  const Offset begin = at_;
  const std::int32_t column = column_of(begin) + shift_;
  const auto skip_quotes = [&] {
    while (peek() == '"') ++at_;
  };
  skip_quotes();
  // Six quotes are an empty string.
  if (at_ - begin == 6) at_ -= 3;
  const std::string_view quotes = since(begin);
  const Range opening{begin, at_};
  while (rest().find(quotes) == std::string_view::npos) {
    if (!continue_below()) return fault(ErrorCode::unclosed_quote, opening, "this string is never closed");
  }
  at_ += static_cast<Offset>(rest().find(quotes));
  // Of a longer run, the first quotes are text.
  skip_quotes();
  const Offset close = at_ - static_cast<Offset>(quotes.size());
  buffer_ = text_.substr(opening.end, close - opening.end);
  if (begin < line_begin_) {
    if (!remove_margin(opening.end, close)) return false;
    shift_ = column + 1;
  }
  const Literal literal = Literal::of_string(Name(names_, buffer_));
  push({.payload = literal.bits, .column = column, .kind = TokenKind::literal, .type = literal.type}, begin);
  return true;
}

/// Indented closing quotes on a line of their own set a margin. The text is then the lines between the quotes.
bool Tokenizer::remove_margin(Offset begin, Offset close) {
  const std::size_t margin = close - line_begin_;
  if (margin == 0 || text_.find_first_not_of(' ', line_begin_) != close) return true;
  buffer_.clear();
  for (std::size_t line = begin; line < line_begin_; line = text_.find('\n', line) + 1) {
    const std::size_t end = text_.find('\n', line);
    const std::size_t first = text_.find_first_not_of(' ', line);
    if (line == begin && end == begin) continue;
    if (line != begin && first - line < margin && first != end) {
      return fault(ErrorCode::wrong_indentation, {static_cast<Offset>(first), static_cast<Offset>(end)},
                   "this line of a string starts further left than the string's closing quotes");
    }
    const std::size_t kept = line == begin ? line : std::min(line + margin, end);
    buffer_ += text_.substr(kept, end + 1 - kept);
  }
  if (!buffer_.empty()) buffer_.pop_back();
  return true;
}

}  // namespace hopacsota::core::syntax
