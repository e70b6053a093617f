#pragma once

#include <cstdint>

#include "core/codegen/drafting.h"

namespace hopacsota::core::codegen {

/// What the holes of an F# draft stand for. Those that say so have a content.
enum class FsharpHole : std::uint8_t {
  /// The name of the content, a `Type`.
  type,
  /// The name of the statement's method or closure.
  callee,
  /// The piece of the statement's macro whose index is the content.
  macro_piece,
  /// The number of the field that the statement reads or writes, of those that it does the one at the content.
  field,
  /// The whole expression of a `UnionTag` or a `Printf`.
  union_tag,
  print,
  // These have no text.
  no_field,
  byte_index,
  byte_slice,
  refusal,
};

/// The draft of a function starts after its name.
void draft_fsharp(const Desk& desk, residual::Callee callee, const residual::Specialization& function);

/// `v0`, `1L` or `"text"`.
void write_fsharp_atom(Buffer& text, const residual::Atom& atom);
/// The term of a macro's piece.
void write_fsharp_term(Buffer& text, const residual::Argument& piece);

}  // namespace hopacsota::core::codegen
