// The synchronisation calls. Each is a step, and then the C library's own function.

#include <array>
#include <cerrno>
#include <utility>

#include "threads/kernel.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {
namespace {

/// They all take at most six words, and give an `int`.
using Function = int(void*, void*, void*, void*, void*, void*);
using Arguments = std::array<void*, 6>;

int apply(Function* function, const Arguments& words) {
  return function(words[0], words[1], words[2], words[3], words[4], words[5]);
}

/// From the part of the address that no loader moves.
std::uint64_t bit_of_lock(const void* lock) { return std::uint64_t{1} << scramble(word_of(lock) & 0xFFF) % 64; }

void note_success(Thread& thread, Operation operation, void* object) {
  if (operation == Operation::lock || operation == Operation::try_lock) thread.locks |= bit_of_lock(object);
  if (operation == Operation::unlock) thread.locks &= ~bit_of_lock(object);
  if (Thread* joined = operation == Operation::join ? thread_with(word_of(object)) : nullptr) {
    joined->joiner = &thread;
    joined->joined_at = steps_so_far();
  }
}

int call(Function* function, Operation operation, const Arguments& words, const void* caller) {
  Thread* thread = controlled_thread();
  if (thread == nullptr) return apply(function, words);
  step(*thread, operation, operation == Operation::join ? nullptr : words[0], caller);
  // That one runs the program's own code.
  const bool was_in_call = std::exchange(thread->is_in_call, operation != Operation::once);
  const int result = apply(function, words);
  thread->is_in_call = was_in_call;
  if (result == 0) note_success(*thread, operation, words[0]);
  const bool releases = operation == Operation::unlock || operation == Operation::signal;
  if (releases && !is_instrumented) step(*thread, Operation::go_on, nullptr, caller);
  return result;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOPACSOTA_WRAP(name, statement)                                                                  \
  HOPACSOTA_INTERPOSE(#name, int, wrap_##name, (void* a, void* b, void* c, void* d, void* e, void* f)) { \
    static Function* known = nullptr;                                                                    \
    Function* function = original(known, #name);                                                         \
    const Arguments words = {a, b, c, d, e, f};                                                          \
    statement;                                                                                           \
  }
#define HOPACSOTA_STEP(name, operation) \
  HOPACSOTA_WRAP(name, return call(function, Operation::operation, words, __builtin_return_address(0)))
/// A deadline is on the virtual clock, so even a lone thread cannot wait for it in the kernel.
#define HOPACSOTA_TIMED(name, operation) \
  HOPACSOTA_WRAP(name, take_control(); return call(function, Operation::operation, words, __builtin_return_address(0)))
/// A program that was linked against ThreadSanitizer names these with no version, and would get the oldest.
#define HOPACSOTA_NEWEST(name) HOPACSOTA_WRAP(name, return apply(function, words))
// NOLINTEND(bugprone-macro-parentheses)

#include "threads/calls.def"

HOPACSOTA_INTERPOSE("realpath", char*, newest_realpath, (const char* path, char* resolved)) {
  static char* (*known)(const char*, char*) = nullptr;
  return original(known, "realpath")(path, resolved);
}

HOPACSOTA_INTERPOSE("pthread_spin_lock", int, spin, (pthread_spinlock_t * lock)) {
  while (pthread_spin_trylock(lock) == EBUSY) step(Operation::yield, lock, __builtin_return_address(0));
  return 0;
}

HOPACSOTA_INTERPOSE("sched_yield", int, yield, ()) {
  step(Operation::yield, nullptr, __builtin_return_address(0));
  return 0;
}

}  // namespace hopacsota::threads
