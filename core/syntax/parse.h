#pragma once

#include <functional>
#include <string_view>

#include "core/base/dialect.h"
#include "core/syntax/ast.h"
#include "sched/support/interner.h"
#include "sched/support/stack.h"

namespace hopacsota::core::syntax {

struct ParseOptions {
  const Dialect* dialect = &upstream_dialect;
  /// A `.spi` file rather than a `.spir` one.
  bool top_down = true;
  /// The types of numbers without a suffix in bottom-up code and in types.
  Primitive default_int = Primitive::i32;
  Primitive default_float = Primitive::f32;
  /// `*a` reads a layout, and is not the operator `~*`.
  bool star_reads_layouts = false;
  /// If set, it is called between blocks with the number of tokens read since the last call.
  std::function<void(std::size_t)> on_progress = {};
};

/// Parses a file, whose text is as `Sources` keeps it: no byte order mark, and only `\n` ends a line.
Ast parse(FileId file, std::string_view text, const ParseOptions& options, sched::Interner& names, sched::Stack& stack);

/// Cuts a file between statements, into parts of about so many bytes. If none of them has an error, they have the
/// statements and the warnings of the whole. Otherwise only the whole tells the errors.
std::vector<Range> parts_of(std::string_view text, std::size_t bytes, const Dialect& dialect, sched::Interner& names,
                            sched::Stack& stack);

/// Parses one of several parts.
Ast parse_part(FileId file, std::string_view text, Range part, const ParseOptions& options, sched::Interner& names,
               sched::Stack& stack);

}  // namespace hopacsota::core::syntax
