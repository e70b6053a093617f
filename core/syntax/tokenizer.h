#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostics/diagnostic.h"
#include "core/syntax/characters.h"
#include "core/syntax/token.h"
#include "core/syntax/words.h"
#include "sched/support/stack.h"

namespace hopacsota::core::syntax {

/// None if the text is UTF-8.
std::optional<Diagnostic> encoding_error(FileId file, std::string_view text);

/// The lines of one top-level statement.
struct Block {
  /// The last is `end_of_block`. A line with a fault gives the tokens before the fault.
  std::vector<Token> tokens;
  /// Errors, but for a malformed comment, which loses no code.
  std::vector<Diagnostic> faults;
  /// The comment in the first column that ended the block before this one, if one did.
  Range after_comment;
};

/// Cuts a file into blocks of tokens. A block ends before the next line that has a token in its first column, or in
/// some dialects a comment. Lines that a string, a macro or a comment spans are read as one.
class Tokenizer {
 public:
  /// The text must be UTF-8. Reading starts with the line at `begin`.
  Tokenizer(FileId file, std::string_view text, const Dialect& dialect, sched::Interner& names, sched::Stack& stack,
            std::uint32_t begin = 0);

  /// Replaces the block's contents; false at the end of the file.
  bool read(Block& block);

  /// Whether the line at this offset starts with a keyword that starts a statement, as `and` and `test` do not.
  bool starts_statement(std::uint32_t line) const;
  /// Where the next line starts, past any that a token of this one spans.
  std::uint32_t line_after(std::uint32_t line);

 private:
  using Offset = std::uint32_t;

  /// Lines and splices are read alike, so the end of either shows as a line feed.
  char peek(Offset ahead = 0) const { return at_ + ahead < end_ ? text_[at_ + ahead] : '\n'; }
  std::string_view rest() const { return {text_.data() + at_, end_ - at_}; }
  std::string_view since(Offset begin) const { return {text_.data() + begin, at_ - begin}; }
  void start_line(Offset begin);
  bool follows_separator(Offset offset) const;
  bool starts_name(Offset offset) const;
  bool starts_double_colon_member() const;
  void skip_name();
  void skip_signs();
  std::int32_t count_columns_to(Offset offset);
  std::int32_t column_of(Offset offset) {
    return line_is_ascii_ ? static_cast<std::int32_t>(offset - line_begin_) : count_columns_to(offset);
  }
  [[gnu::always_inline]] void push(const Token& token, Offset begin) {
    const std::int32_t column = token.column < 0 ? column_of(begin) + shift_ : token.column;
    block_->tokens.push_back(token);
    block_->tokens.back().at = {begin, at_};
    block_->tokens.back().column = column;
  }
  void push(Literal literal, Offset begin);
  /// Always false, which stops the line.
  bool fault(ErrorCode code, Range at, std::string message, std::string note = {});

  // Each gives false after a fault.
  bool read_tokens();
  bool read_token();
  bool read_name();
  bool read_sign();
  bool read_symbol(Offset mark_size);
  bool read_comment();
  bool read_tab();
  bool read_stray();
  bool read_number();
  bool read_suffix(Offset begin);
  bool read_hex();
  void read_digits();
  bool read_string();
  bool read_raw_string();
  bool read_character();
  bool read_macro();
  bool read_macro_pieces(char quote);
  void read_macro_text(char quote);
  bool read_splice(char quote);
  bool read_spliced_expression(Offset begin, PieceKind piece);
  PieceKind splice_kind(char sigil) const;

  // tokenizer_multiline.cpp
  /// Moves to the next line, unless this is the last or a splice is being read.
  bool continue_below();
  bool read_block_comment();
  bool read_block_string();
  bool remove_margin(Offset begin, Offset close);

  FileId file_;
  std::string_view text_;
  const Dialect& dialect_;
  sched::Interner& names_;
  sched::Stack& stack_;
  Words words_;
  Block* block_ = nullptr;
  std::string buffer_;

  Offset next_line_ = 0;
  Offset line_begin_ = 0;
  Offset line_end_ = 0;
  Offset at_ = 0;
  Offset end_ = 0;
  Range comment_;
  Range ending_comment_;
  bool text_is_ascii_;
  /// Until a line has had a character of several bytes, columns are bytes.
  bool line_is_ascii_ = true;
  Offset counted_to_ = 0;
  std::int32_t counted_columns_ = 0;
  /// What follows a string or a macro of several lines counts as standing to the right of its opening.
  std::int32_t shift_ = 0;
};

}  // namespace hopacsota::core::syntax
