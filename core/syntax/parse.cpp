#include "core/syntax/parse.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "core/base/utf8.h"
#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

Diagnostic encoding_error(FileId file, std::string_view text, std::size_t offset) {
  const auto begin = static_cast<std::uint32_t>(offset);
  return {.code = ErrorCode::source_not_utf8,
          .span = {file, begin, begin + 1},
          .message = fmt::format("the byte 0x{:02X} is not UTF-8", static_cast<unsigned char>(text[offset])),
          .notes = {"save the file as UTF-8"}};
}

/// Groups blocks into statements: a recursive one stays open for the `and` blocks after it.
class Statements {
 public:
  explicit Statements(Ast& ast) : ast_(ast) {}

  void add(const Item& item) {
    if (!item.continues) {
      finish();
      kind_ = item.kind;
    } else if (open_.empty() || kind_ != item.kind) {
      const std::uint32_t begin = item.definition.at.begin;
      throw SyntaxError{{ErrorCode::stray_and, ast_.span(Range{begin, begin + 3}),
                         item.kind == StatementKind::recursive_terms ? "this `and` follows no `inl rec` or `let rec`"
                                                                     : "this `and` follows no `union rec`"}};
    }
    open_.push_back(item.definition);
  }

  void finish() {
    if (!open_.empty()) ast_.statements.push_back({kind_, ast_.add_list<Definition>(open_)});
    open_.clear();
  }

 private:
  Ast& ast_;
  StatementKind kind_ = StatementKind::term;
  std::vector<Definition> open_;
};

/// Makes the block's diagnostics say why it is left out. A fault in a line is the likelier cause of any error that the
/// parser then meets, so it stands alone.
void drop(Block& block, Diagnostic error) {
  const Token& first = block.tokens.front();
  if (first.column > 0) {
    error = {ErrorCode::wrong_indentation,
             {error.span.file, first.at.begin, first.at.end},
             "this line is indented, but continues no definition"};
    if (block.after_comment.end != 0)
      error.notes.emplace_back("a comment in the first column ends the definition above it: indent the comment");
  }
  error.severity = Severity::warning;
  const auto cause = std::ranges::find_if(
      block.faults, [](const Diagnostic& fault) { return fault.code != ErrorCode::malformed_comment; });
  Diagnostic& reported = cause != block.faults.end() ? *cause : block.faults.emplace_back(std::move(error));
  reported.notes.emplace_back("the definition is left out");
  std::ranges::stable_sort(block.faults, {}, [](const Diagnostic& fault) { return fault.span.begin; });
}

void parse_blocks(Ast& ast, std::string_view text, const ParseOptions& options, sched::Interner& names,
                  sched::Stack& stack) {
  Tokenizer tokenizer(ast.file, text, *options.dialect, names, stack);
  Parser parser(ast, text, options, names, stack);
  Statements statements(ast);
  for (Block block; tokenizer.read(block);) {
    if (const auto fatal = std::ranges::find(block.faults, Severity::error, &Diagnostic::severity);
        fatal != block.faults.end()) {
      ast.statements.clear();
      ast.diagnostics = {*fatal};
      return;
    }
    try {
      if (block.tokens.size() > 1) statements.add(parser.parse_block(block));
      for (Diagnostic& fault : block.faults) fault.notes.emplace_back("the rest of the line is left out");
    } catch (SyntaxError& error) {
      drop(block, std::move(error.diagnostic));
    }
    std::ranges::move(block.faults, std::back_inserter(ast.diagnostics));
    if (options.on_progress) options.on_progress(block.tokens.size());
  }
  statements.finish();
}

}  // namespace

Ast parse(FileId file, std::string_view text, const ParseOptions& options, sched::Interner& names,
          sched::Stack& stack) {
  Ast ast;
  ast.file = file;
  ast.top_down = options.top_down;
  if (const std::size_t offset = first_invalid_utf8(text); offset != std::string_view::npos) {
    ast.diagnostics.push_back(encoding_error(file, text, offset));
    return ast;
  }
  // Typical code has a term for every 7 bytes, and a pattern or a type for every 30.
  ast.terms.reserve(text.size() / 6);
  ast.patterns.reserve(text.size() / 24);
  ast.types.reserve(text.size() / 24);
  stack.deeper([&] { parse_blocks(ast, text, options, names, stack); });
  return ast;
}

}  // namespace hopacsota::core::syntax
