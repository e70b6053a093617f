#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/syntax/parse.h"

namespace hopacsota::core::syntax {

struct TokenListing {
  /// A line for each token, with its place and its kind, and an empty line after each block.
  std::string text;
  /// If one is an error, the text lacks tokens.
  std::vector<Diagnostic> diagnostics;
};
TokenListing print_tokens(FileId file, std::string_view text, const Dialect& dialect, sched::Interner& names,
                          sched::Stack& stack);

/// An S-expression for each statement. Each clause and each step of a sequence starts a line.
std::string print_tree(const Ast& ast, sched::Stack& stack);

}  // namespace hopacsota::core::syntax
