#pragma once

#include "core/residual/residual.h"
#include "sched/support/arena.h"
#include "sched/support/stack.h"

namespace hopacsota::core::residual {

/// Best made by the body that has just built the block, which has it in its cache and runs beside others.
Outline outline_of(Block block, sched::Stack& stack, sched::Arena& lasting);

}  // namespace hopacsota::core::residual
