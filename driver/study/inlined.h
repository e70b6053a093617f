#pragma once

#include "core/base/options.h"
#include "sim/graph/graph.h"

namespace hopacsota::driver {

/// Fills `Origin::inlined` in a program's graph. It builds the program once more, and samples the evaluator's calls at
/// a period that follows from the build's steps, so the result repeats.
void name_inlined_functions(core::BuildOptions options, std::uint64_t steps, sim::TaskGraph& graph);

}  // namespace hopacsota::driver
