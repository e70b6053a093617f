#pragma once

#include <string_view>

#include "core/diagnostics/diagnostic.h"
#include "core/lower/nodes.h"
#include "sched/kind.h"

namespace hopacsota::core::eval {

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

inline constexpr std::string_view evaluation_failed = "peval-error";

/// Why a body failed. Only the merge knows the bodies around it, so the diagnostic has no span and no trace yet.
struct BodyError : sched::Failure {
  BodyError(Diagnostic error, Place where, std::string_view outcome = evaluation_failed)
      : diagnostic(std::move(error)), place(where), status(outcome) {}

  Diagnostic diagnostic;
  Place place;
  std::string_view status;
};

}  // namespace hopacsota::core::eval
