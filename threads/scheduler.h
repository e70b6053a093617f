#pragma once

// One thread at a time. Threads stay real, and each waits on a futex of its own for its turn. The one that has the turn
// runs the scheduler, so nothing here needs a lock.

#include <cstddef>
#include <cstdint>
#include <span>

#include "threads/thread.h"

namespace hopacsota::threads {

/// Null until the process is under control, and in a thread that has not reached its function yet.
extern constinit thread_local Thread* own_thread;

/// The calling thread, if it has the turn and is running the program's code. A signal's handler may run on any other.
inline Thread* controlled_thread() {
  Thread* thread = own_thread;
  return thread != nullptr && !thread->is_in_runtime ? thread : nullptr;
}

/// Whether any module shows its accesses. That is known before the C library is ready to find the block.
extern bool is_instrumented;

/// Makes the calling thread the first. Until then the process is not slowed, and may start others, as a script does.
void take_control();

/// A thread that waits for its first turn, in `begin`.
Thread& add_thread();
void begin(Thread& thread);
/// For one that the system would not start.
void discard(Thread& thread);
/// The thread's last act. Its next system call must end it.
void finish(Thread& thread);
/// All that have not finished, by index.
std::span<Thread* const> live_threads();
/// The latest with this handle, or null.
Thread* thread_with(pthread_t handle);

/// A step, before which another thread may run. `caller` is a return address in the program.
void step(Thread& thread, Operation operation, const volatile void* object, const void* caller, std::size_t bytes = 1);
/// The same for the calling thread, if it is under control.
inline void step(Operation operation, const volatile void* object, const void* caller, std::size_t bytes = 1) {
  if (Thread* thread = controlled_thread()) step(*thread, operation, object, caller, bytes);
}
std::uint64_t steps_so_far();

/// Blocks until the futex is woken, or until the virtual time `deadline`. A sleep has no futex.
Thread::Waking wait_on(Thread& thread, const std::uint32_t* futex, std::uint32_t bitset, std::uint64_t deadline);
/// Wakes the threads that have waited longest, and returns how many.
std::uint32_t wake(const std::uint32_t* futex, std::uint32_t bitset, std::uint32_t most);
void interrupt(Thread& thread);

/// Virtual nanoseconds since the process began.
std::uint64_t now();
void pass_time(std::uint64_t nanoseconds);

}  // namespace hopacsota::threads
