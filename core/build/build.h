#pragma once

#include "core/base/options.h"
#include "core/front/analysis.h"
#include "sched/engine.h"

namespace hopacsota::core {

/// Evaluates an analyzed program and generates its code; or reports why the analysis failed.
sched::Outcome compile(sched::Engine& engine, const Analysis& analysis, const BuildOptions& options);

/// A whole build. Throws `UnreadableInput`.
inline sched::Outcome build(sched::Engine& engine, const BuildOptions& options) {
  return compile(engine, *analyze(engine, options), options);
}

}  // namespace hopacsota::core
