#pragma once

#include <string>
#include <string_view>

#include "core/syntax/parse.h"

namespace hopacsota::core::syntax {

/// A line for each token, with its place and its kind, and an empty line after each block. A text that is not UTF-8
/// has no tokens.
std::string print_tokens(std::string_view text, const Dialect& dialect, sched::Interner& names, sched::Stack& stack);

/// An S-expression for each statement. Each clause and each step of a sequence starts a line.
std::string print_tree(const Ast& ast, sched::Stack& stack);

}  // namespace hopacsota::core::syntax
