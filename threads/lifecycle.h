#pragma once

#include "threads/thread.h"

namespace hopacsota::threads {

/// Claims the run for this process, pins it to a core, and sets its traps.
void prepare_process();

/// Raises in the calling thread the signals and the cancellation that others have sent it.
void deliver_to(Thread& thread);

/// Whether a thread that is not yet under control is one that `pthread_create` is starting.
bool is_expected_newcomer();

}  // namespace hopacsota::threads
