#pragma once

#include <string>

#include "core/code/code.h"
#include "sched/support/stack.h"

namespace hopacsota::core::lowered {

/// For `--emit lowered`.
std::string print(const Code& code, sched::Stack& stack);

}  // namespace hopacsota::core::lowered
