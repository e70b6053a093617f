#pragma once

// A Spiral program as the gate sees it: how it is built, judged and built again from a shell.

#include <string>

#include "driver/programs.h"
#include "driver/workloads.h"
#include "tool/check.h"

namespace hopacsota::driver {

/// What is asked of each program, beyond its row.
struct Demands {
  bool is_native = false;
  /// A program may fail to build although its row does not say so.
  bool allows_errors = false;
  /// The row is to follow the outcome, so of all that it expects only its `exit_code` counts.
  bool accepts = false;

  /// Each after a space.
  std::string shell_flags() const;
};

/// What `--save-outcomes` calls its output.
std::string residual_file(const Program& program);

/// The result refers to all the arguments. `settings` are those of the command line.
tool::CheckedProgram gate_program(const Program& program, const Exploration& exploration, const Demands& demands,
                                  const Settings& settings);

}  // namespace hopacsota::driver
