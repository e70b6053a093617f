#include <string>

#include "core/syntax/print.h"
#include "fuzz/diagnostics.h"

namespace hopacsota::fuzz {
namespace {

std::string tree_of(std::string text, const core::syntax::ParseOptions& options) {
  static sched::Stack stack;
  sched::Interner names;
  core::Sources sources;
  const core::FileId file = sources.add("main.spi", std::move(text));
  const core::syntax::Ast ast = core::syntax::parse(file, sources[file].text, options, names, stack);
  require_sound(ast.diagnostics, sources);
  core::syntax::print_tokens(file, sources[file].text, *options.dialect, names, stack);
  return core::syntax::print_tree(ast, stack);
}

std::string with_trailing_spaces(std::string_view text) {
  std::string padded;
  for (const char byte : text) {
    if (byte == '\n' && !padded.ends_with('\r')) padded += "  \r";
    padded += byte;
  }
  return padded + '\n';
}

}  // namespace
}  // namespace hopacsota::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  const std::string text(fuzz::text_of(data, size));
  // By the length, so that a plain source file is an input.
  const core::syntax::ParseOptions options{.dialect = core::dialects.at(size % core::dialects.size()),
                                           .top_down = size % 4 < 2};
  fuzz::require(fuzz::tree_of(text, options) == fuzz::tree_of(fuzz::with_trailing_spaces(text), options),
                "the ends of lines do not matter");
  return 0;
}
