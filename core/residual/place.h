#pragma once

#include "core/code/nodes.h"

namespace hopacsota::core::residual {

/// One inlined call of a trace. Traces share their outer calls, and start at the start of their body.
struct CallChain {
  const CallChain* outer;
  lowered::SpanId at;
};

/// A moment in the evaluation of a body.
struct Place {
  const CallChain* calls = nullptr;
  lowered::SpanId at{};
  /// The innermost statement, branch or call around `at`.
  lowered::SpanId enclosing{};
};

}  // namespace hopacsota::core::residual
