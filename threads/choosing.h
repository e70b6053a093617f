#pragma once

#include <span>

#include "threads/thread.h"

namespace hopacsota::threads {

/// Makes one decision by the requested strategy, and notes it. The arguments are as in `Choice`.
Thread& choose(Thread& current, bool is_tired, std::span<Thread* const> runnable, Thread* next_to_wake);

}  // namespace hopacsota::threads
