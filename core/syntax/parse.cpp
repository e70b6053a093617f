#include "core/syntax/parse.h"

#include <algorithm>
#include <iterator>

#include "core/syntax/parser.h"

namespace hopacsota::core::syntax {
namespace {

/// Groups blocks into statements: a recursive one stays open for the `and` blocks after it.
class Statements {
 public:
  explicit Statements(Ast& ast) : ast_(ast) {}

  void add(const Item& item) {
    if (!item.continues) {
      finish();
      kind_ = item.kind;
      follows_error_ = false;
    } else if (follows_error_) {
      return;
    } else if (open_.empty() || kind_ != item.kind) {
      const std::uint32_t begin = item.definition.at.begin;
      throw SyntaxError{{ErrorCode::stray_and, ast_.span(Range{begin, begin + 3}),
                         item.kind == StatementKind::recursive_terms ? "this `and` follows no `inl rec` or `let rec`"
                                                                     : "this `and` follows no `union rec`"}};
    }
    open_.push_back(item.definition);
  }

  /// A block with an error may have been recursive, so the `and` blocks after it are no further errors.
  void add_error() { follows_error_ = true; }

  void finish() {
    if (!open_.empty()) ast_.statements.push_back({kind_, ast_.add_list<Definition>(open_)});
    open_.clear();
  }

 private:
  Ast& ast_;
  StatementKind kind_ = StatementKind::term;
  std::vector<Definition> open_;
  bool follows_error_ = false;
};

/// Adds the parser's error to the block's warnings.
void add_error(Block& block, Diagnostic error) {
  const Token& first = block.tokens.front();
  if (first.column > 0) {
    error = {ErrorCode::wrong_indentation,
             {error.span.file, first.at.begin, first.at.end},
             "this line is indented, but continues no definition"};
    if (block.after_comment.end != 0)
      error.notes.emplace_back("a comment in the first column ends the definition above it: indent the comment");
  }
  block.faults.push_back(std::move(error));
  std::ranges::stable_sort(block.faults, {}, [](const Diagnostic& fault) { return fault.span.begin; });
}

void parse_blocks(Ast& ast, std::string_view text, Range part, const ParseOptions& options, sched::Interner& names,
                  sched::Stack& stack) {
  Tokenizer tokenizer(ast.file, text.substr(0, part.end), *options.dialect, names, stack, part.begin);
  Parser parser(ast, text, options, names, stack);
  Statements statements(ast);
  Block block;
  block.tokens.reserve(256);
  while (tokenizer.read(block)) {
    // A file with one tab tends to have one on every line.
    if (const auto tab = std::ranges::find(block.faults, ErrorCode::tab_between_tokens, &Diagnostic::code);
        tab != block.faults.end()) {
      ast.statements.clear();
      ast.diagnostics = {*tab};
      return;
    }
    try {
      // A bad token would only cause more errors in its block.
      if (block.tokens.size() > 1 && !has_error(block.faults)) {
        if (const std::optional<Item> item = parser.parse_block(block)) statements.add(*item);
      }
    } catch (SyntaxError& error) {
      add_error(block, std::move(error.diagnostic));
    }
    if (has_error(block.faults)) statements.add_error();
    std::ranges::move(block.faults, std::back_inserter(ast.diagnostics));
    if (options.on_progress) options.on_progress(block.tokens.size());
  }
  statements.finish();
}

}  // namespace

Ast parse(FileId file, std::string_view text, const ParseOptions& options, sched::Interner& names,
          sched::Stack& stack) {
  std::optional<Diagnostic> error = encoding_error(file, text);
  if (!error) return parse_part(file, text, {0, static_cast<std::uint32_t>(text.size())}, options, names, stack);
  Ast ast = parse_part(file, text, {}, options, names, stack);
  ast.diagnostics.push_back(std::move(*error));
  return ast;
}

Ast parse_part(FileId file, std::string_view text, Range part, const ParseOptions& options, sched::Interner& names,
               sched::Stack& stack) {
  Ast ast;
  ast.file = file;
  ast.top_down = options.top_down;
  // Typical code has a term for every 7 bytes, and a pattern or a type for every 30.
  const std::size_t bytes = part.end - part.begin;
  ast.terms.reserve(bytes / 6);
  ast.patterns.reserve(bytes / 24);
  ast.types.reserve(bytes / 24);
  stack.deeper([&] { parse_blocks(ast, text, part, options, names, stack); });
  return ast;
}

}  // namespace hopacsota::core::syntax
