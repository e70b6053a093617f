#include <fmt/core.h>

#include <algorithm>

#include "core/syntax/print.h"
#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {
namespace {

std::string_view label(const Token& token) {
  switch (token.kind) {
    case TokenKind::lower_name: return "name";
    case TokenKind::upper_name: return "Name";
    case TokenKind::symbol: return "symbol";
    case TokenKind::literal: return spelling(token.type);
    case TokenKind::number: return "number";
    case TokenKind::infix: return "infix";
    case TokenKind::prefix: return "prefix";
    case TokenKind::macro_text:
    case TokenKind::macro_text_with_result: return "text";
    case TokenKind::macro_name: return "splice";
    default: return token.kind >= TokenKind::wildcard ? "keyword" : "bracket";
  }
}

}  // namespace

TokenListing print_tokens(FileId file, std::string_view text, const Dialect& dialect, sched::Interner& names,
                          sched::Stack& stack) {
  if (std::optional<Diagnostic> error = encoding_error(file, text)) return {{}, {std::move(*error)}};
  TokenListing listing;
  std::string& out = listing.text;
  Tokenizer tokenizer(file, text, dialect, names, stack);
  std::size_t line = 1;
  std::size_t counted = 0;
  for (Block block; tokenizer.read(block);) {
    block.tokens.pop_back();
    for (const Token& token : block.tokens) {
      for (; counted < token.at.begin; ++counted) line += text[counted] == '\n' ? 1 : 0;
      out += fmt::format("{}:{} {} {}\n", line, token.column + 1, label(token),
                         text.substr(token.at.begin, token.at.end - token.at.begin));
    }
    if (!block.tokens.empty()) out += '\n';
    std::ranges::move(block.faults, std::back_inserter(listing.diagnostics));
  }
  return listing;
}

}  // namespace hopacsota::core::syntax
