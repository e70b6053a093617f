#pragma once

#include <string>
#include <vector>

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// Text, and the string or integer after it, if any.
struct PrintedPiece {
  std::string text;
  const Atom* value = nullptr;
};

/// Cuts the format of a `Printf` at each `%s` and `%d`, and checks its values against them.
std::vector<PrintedPiece> printed_pieces(Context& context, const Statement& statement);

}  // namespace hopacsota::core::codegen
