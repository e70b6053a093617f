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

  // The build fills these: the sizes of what it does on one thread, and in no step.
  std::uint64_t source_bytes = 0;
  /// The code that was searched for markers and for the names of globals.
  std::uint64_t searched_bytes = 0;

  /// If set, the evaluator calls it each `period` steps with the inlined calls in progress, outermost first, and the
  /// steps since it last did. Only `inline` may run such a build.
  std::function<void(const Sources&, std::span<const Function>, std::uint64_t steps)> sample;
  std::uint64_t period = 0;
};

}  // namespace hopacsota::core
