#pragma once

#include "core/diagnostics/diagnostic.h"
#include "core/eval/program.h"
#include "sched/engine.h"

namespace hopacsota::core::eval {

/// Adds the calls that led to a place, and then the place.
void append_place(const lowered::Code& code, const Place& place, std::vector<Span>& trace);

/// The diagnostic for what stopped a run, with the trace through every body that was open.
Diagnostic explain(const Program& program, const sched::Stop& stop);

}  // namespace hopacsota::core::eval
