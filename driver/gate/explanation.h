#pragma once

#include <vector>

#include "driver/programs.h"
#include "driver/workloads.h"
#include "tool/explain.h"

namespace hopacsota::driver {

/// Throws `UsageError` unless there is exactly one.
Program sole_program(std::vector<Program> programs);

/// Runs the front end. The result refers to both arguments.
tool::ExplainedProgram explained_program(const Program& program, const Exploration& exploration);

}  // namespace hopacsota::driver
