#pragma once

#include <tsl/robin_set.h>

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// Adds the variables that an `Assign`, or a macro's `<-`, changes anywhere in the block.
void gather_assigned(sched::Stack& stack, Block block, tsl::robin_set<Word>& variables);

}  // namespace hopacsota::core::codegen
