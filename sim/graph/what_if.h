#pragma once

// A shape as it would be if a technique were applied to some of its bodies. None changes the work.

#include <functional>

#include "sim/graph/list_scheduler.h"

namespace hopacsota::sim {

using Selection = std::function<bool(OriginIndex)>;

/// Nobody waits for them, because their answer is known beforehand.
Shape without_waiting_for(const Shape& shape, const Selection& is_selected);

/// They start with their stage, before anybody asks for them.
Shape with_early_start(const Shape& shape, const Selection& is_selected, std::span<const Life> lives);

/// Each shares its own cost evenly with helpers that it forks at its start and awaits at its end.
Shape with_split(const Shape& shape, const Selection& is_selected, std::size_t parts);

}  // namespace hopacsota::sim
