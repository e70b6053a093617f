#pragma once

// Many builds of one program that run its front end once.

#include <cstdint>
#include <string>

#include "core/pipeline/build.h"

namespace hopacsota::core {

/// Compiles a copy of the analysis whose names lie in an interner of their own, salted by the engine. With the
/// analysis's own, a name would have one hash and one address in every build, and a leak of their order could not show.
sched::Outcome recompile(sched::Engine& engine, const Analysis& analysis, const BuildOptions& options,
                         Defect defect = Defect::none);

/// All that an outcome depends on, but for where the files lie: equal for two checkouts of one program.
std::string inputs_of(const Analysis& analysis, const BuildOptions& options);

}  // namespace hopacsota::core
