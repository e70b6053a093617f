#pragma once

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// The block without the pure statements whose results nothing uses, and with only the used results of pure branches.
Block without_unused_bindings(sched::Stack& stack, sched::Arena& arena, Block block);

}  // namespace hopacsota::core::codegen
