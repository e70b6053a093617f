#pragma once

#include <span>
#include <vector>

#include "core/base/span.h"

namespace hopacsota::core {

/// A line of a folded trace: a frame, or else a gap.
struct TraceLine {
  Span frame = {};
  /// How many frames the gap stands for.
  std::size_t hidden = 0;
  /// If not 0, the gap only repeats this many frames before it.
  std::size_t period = 0;
};

/// Turns a trace innermost first, and folds what repeats and the middle of what is long. It never hides the innermost
/// frame in a file.
std::vector<TraceLine> fold_trace(std::span<const Span> trace);

}  // namespace hopacsota::core
