#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/base/name.h"
#include "core/base/span.h"

namespace hopacsota::core {

class Sources;

/// What a study asks of one build beyond the engine's events.
struct Probe {
  struct Function {
    Name name;
    Span at;
  };

  /// What code generation does in its root body.
  struct Generation {
    /// Of a program that is too small to share out.
    std::uint64_t drafting_steps = 0;
    std::uint64_t functions = 0;
    std::uint64_t holes = 0;
    /// The text that no draft has: names, definitions of types, and rare expressions.
    std::uint64_t bytes = 0;
    std::uint64_t searched_statements = 0;
  };

  // The build fills these: the sizes of what it does on one thread, and in no step.
  std::uint64_t source_bytes = 0;
  Generation generation;
  /// The code that was searched for markers, and for the names of globals.
  std::uint64_t searched_bytes = 0;
  std::uint64_t pruned_bytes = 0;

  /// If set, the evaluator calls it each `period` steps with the inlined calls in progress, outermost first, and the
  /// steps since it last did. Only `inline` may run such a build.
  std::function<void(const Sources&, std::span<const Function>, std::uint64_t steps)> sample;
  std::uint64_t period = 0;
};

}  // namespace hopacsota::core
