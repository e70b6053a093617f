#pragma once

#include "core/diagnostics/diagnostic.h"
#include "core/eval/program.h"
#include "sched/engine.h"

namespace hopacsota::core::eval {

/// Notes the join point that a build keeps specializing, and the keys that it was given. Returns its kind, if any.
const sched::KindBase* add_key_notes(const Program& program, const sched::Stop& stop, Diagnostic& diagnostic);

}  // namespace hopacsota::core::eval
