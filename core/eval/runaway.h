#pragma once

#include <span>
#include <string_view>

#include "core/diagnostics/diagnostic.h"
#include "sched/support/words.h"

namespace hopacsota::core::eval {

/// One call or join point on the way to a limit.
struct Lap {
  /// Equal for two passes through one place in the source.
  sched::Word place;
  std::string_view name;
};

/// Notes which definitions call each other over and over, if any do.
void add_cycle_note(std::span<const Lap> laps, Diagnostic& diagnostic);

}  // namespace hopacsota::core::eval
