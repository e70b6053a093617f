#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/options.h"
#include "core/base/probe.h"
#include "core/code/code.h"
#include "core/diagnostics/sources.h"
#include "core/eval/bodies.h"
#include "core/eval/values/value.h"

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
        sampler(options.probe != nullptr && options.probe->sample ? options.probe : nullptr),
        validation(options.chosen_validation()),
        backend(name(row_of(options.backend).switch_name)),
        strings_are_bytes(row_of(options.backend).strings_are_bytes || dialect.strings_are_utf8),
        hints(options.hints.get()),
        types(salt) {}

  Name name(std::string_view text) const { return {names, text}; }
  /// The rank of a field that a record gains at this position.
  std::uint32_t rank(std::size_t position) const { return dialect.field_order == FieldOrder::declared ? position : 0; }

  const lowered::Code& code;
  const Sources& sources;
  sched::Interner& names;
  const Dialect& dialect;
  Limits limits;
  /// Null unless a study samples the calls, which it does at each poll.
  const Probe* sampler;
  std::uint64_t steps_between_polls = std::min<std::uint64_t>(4096, sampler != nullptr ? sampler->period : UINT64_MAX);
  Validation validation;
  /// The backend of the build, as backend switches spell it.
  Name backend;
  /// As in `BackendRow`.
  bool strings_are_bytes;
  const Hints* hints;
  mutable Types types;
  /// What stands for an index that has been erased. No program can spell it.
  Type erased_index = types.symbol(name("<erased index>"));

  MainKind main{*this};
  MethodKind methods{*this};
  ClosureKind closures{*this};
  TypeKind type_cells{*this};
  InhabitedCasesKind inhabited_cases{*this};
  ValidationKind validations{*this};
};

}  // namespace hopacsota::core::eval
