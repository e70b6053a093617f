#pragma once

#include <cstdint>

#include "core/base/literal.h"
#include "core/base/operator_table.h"
#include "core/syntax/nodes.h"

namespace hopacsota::core::syntax {

enum class TokenKind : std::uint8_t {
  end_of_block,
  lower_name,
  upper_name,
  symbol,
  literal,
  /// A number without a suffix.
  number,
  infix,
  /// An operator with a space or an opening bracket before it, and neither a space nor a closing bracket after it.
  prefix,
  open_round,
  close_round,
  open_square,
  close_square,
  open_curly,
  close_curly,
  open_macro,
  close_macro,
  macro_text,
  /// Text that holds `\v`, which a macro type cannot.
  macro_text_with_result,
  macro_name,
  open_splice,
  close_splice,
  wildcard,
  keyword_and,
  keyword_as,
  keyword_elif,
  keyword_else,
  keyword_exists,
  keyword_forall,
  keyword_fun,
  keyword_function,
  keyword_if,
  keyword_in,
  keyword_inl,
  keyword_instance,
  keyword_join,
  keyword_join_backend,
  keyword_let,
  keyword_match,
  keyword_nominal,
  keyword_open,
  keyword_prototype,
  keyword_real,
  keyword_rec,
  keyword_then,
  keyword_type,
  keyword_typecase,
  keyword_union,
  keyword_when,
  keyword_with,
  keyword_without,
  /// A word that no program may use.
  keyword_reserved,
};

/// The operators that the grammar itself mentions.
enum class Sign : std::uint8_t {
  other,
  ampersand,
  arrow,
  assign,
  backtick,
  backtick_at,
  backtick_dollar,
  bar,
  builtin,
  colon,
  comma,
  concatenate,
  cons,
  dollar,
  dot,
  double_backtick,
  equals,
  fat_arrow,
  logical_and,
  logical_or,
  modify,
  semicolon,
  star,
  tilde,
};

struct Token {
  /// A `Name`, or the bits of a literal.
  std::uint64_t payload = 0;
  Range at = {};
  /// In UTF-16 code units from 0, or -1 at the end of a block.
  std::int32_t column = -1;
  TokenKind kind = TokenKind::end_of_block;
  Sign sign = Sign::other;
  /// Of an infix operator; 0 if it has none.
  std::uint8_t level = 0;
  Grouping grouping = Grouping::left;
  /// Of a literal.
  Primitive type = Primitive::i32;
  /// Of a `macro_name` or an `open_splice`.
  PieceKind piece = PieceKind::text;

  Name name() const { return Name::from_word(payload); }
  Literal literal() const { return {type, payload}; }
};

}  // namespace hopacsota::core::syntax
