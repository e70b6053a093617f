#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/options.h"
#include "core/diagnostics/sources.h"
#include "core/eval/bodies.h"
#include "core/eval/type.h"
#include "core/lower/code.h"

namespace hopacsota::core::eval {

/// The ordered effects of evaluation.
enum class Channel : std::uint32_t { print, global };

/// What all the bodies of one build share. Only its interners change, and interning commutes.
struct Program {
  Program(const lowered::Code& lowered_code, const Sources& files, sched::Interner& interned_names,
          const BuildOptions& options, std::uint64_t salt)
      : code(lowered_code),
        sources(files),
        names(interned_names),
        dialect(*options.dialect),
        limits(options.limits),
        validation(options.validation),
        backend(name(options.backend == Backend::c ? "C" : "Fsharp")),
        strings_are_bytes(options.backend == Backend::c),
        types(salt) {}

  Name name(std::string_view text) const { return {names, text}; }
  /// The rank of a field that a record gains at this position.
  Word rank(std::size_t position) const { return dialect.field_order == FieldOrder::declared ? position : 0; }

  const lowered::Code& code;
  const Sources& sources;
  sched::Interner& names;
  const Dialect& dialect;
  Limits limits;
  Validation validation;
  /// The backend of the build, as backend switches spell it.
  Name backend;
  /// A string is its bytes in UTF-8 at run time, rather than its UTF-16 code units, and folding must agree.
  bool strings_are_bytes;
  mutable Types types;

  MainKind main{*this};
  MethodKind methods{*this};
  ClosureKind closures{*this};
  TypeKind type_cells{*this};
  ValidationKind validations{*this};
};

}  // namespace hopacsota::core::eval
