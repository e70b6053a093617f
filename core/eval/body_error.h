#pragma once

#include <string_view>

#include "core/diagnostics/diagnostic.h"
#include "core/eval/values/value.h"
#include "sched/kind.h"

namespace hopacsota::core::eval {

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
