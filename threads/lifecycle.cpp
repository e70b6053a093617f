// How the process and its threads begin and end, and what threads send each other. A thread ends in `traps.cpp`, at its
// last system call, so that every kind of destructor has run under control.

#include "threads/lifecycle.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "threads/kernel.h"
#include "threads/scheduler.h"
#include "threads/sites.h"
#include "threads/traps.h"

namespace hopacsota::threads {
namespace {

std::atomic<int> newcomers = 0;
int (*original_cancel)(pthread_t) = nullptr;

void claim_run() {
  std::int32_t nobody = 0;
  if (!block().process.compare_exchange_strong(nobody, getpid()))
    refuse("two of its processes start threads, and only one can be scheduled; the second is ",
           program_invocation_name);
  // The folder has a link for itself, one for its parent, and one for each thread.
  struct stat tasks = {};
  if (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3)
    refuse("it has a thread that neither pthread_create nor thrd_create made");
}

/// Only one thread runs at a time, and a switch is several times as fast within one core.
void pin_to_this_core() {
  unsigned core = 0;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  system_call(SYS_getcpu, word_of(&core));
  CPU_SET(core, &cores);
  system_call(SYS_sched_setaffinity, 0, sizeof cores, word_of(&cores));
}

void note_crash(int signal) {
  if (Thread* thread = own_thread) {
    thread->is_in_runtime = true;
    block().summary.crashed_thread = thread->index;
    block().summary.crash_signal = signal;
    if (block().request.is_detailed) block().summary.crash = capture_frames();
  }
  system_call(SYS_tkill, system_call(SYS_gettid), signal);
}

void watch_for_crashes() {
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = note_crash;
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

void* enter_thread(void* argument) {
  Thread& thread = *static_cast<Thread*>(argument);
  --newcomers;
  begin(thread);
  return thread.routine(thread.argument);
}

int start_thread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument,
                 const void* caller) {
  static int (*create)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) = nullptr;
  take_control();
  Thread* creator = controlled_thread();
  if (creator == nullptr)
    refuse("it starts a thread from a signal's handler, or from a thread that is not under control");
  step(*creator, Operation::create, nullptr, caller);
  block().summary.is_instrumented = is_instrumented;
  Thread& thread = add_thread();
  thread.routine = routine;
  thread.argument = argument;
  // It must not be chosen while the call below waits for a lock.
  thread.state = Thread::State::finished;
  ++newcomers;
  creator->is_in_call = true;
  const int error = original(create, "pthread_create")(handle, attributes, enter_thread, &thread);
  creator->is_in_call = false;
  if (error != 0) {
    --newcomers;
    discard(thread);
    return error;
  }
  thread.handle = *handle;
  thread.state = Thread::State::runnable;
  if (!is_instrumented) step(*creator, Operation::go_on, nullptr, caller);
  return 0;
}

/// Another thread would run a handler while it waits for its turn.
template <class Send>
bool defer_for(pthread_t handle, const void* caller, Send send) {
  step(Operation::signal, nullptr, caller);
  Thread* target = controlled_thread() != nullptr ? thread_with(handle) : nullptr;
  if (target == nullptr || target == own_thread || target->state == Thread::State::finished) return false;
  send(*target);
  interrupt(*target);
  return true;
}

}  // namespace

void prepare_process() {
  claim_run();
  if (!block().request.is_alone) prctl(PR_SET_PDEATHSIG, SIGKILL);
  pin_to_this_core();
  if (!block().request.is_alone) watch_for_crashes();
  std::atexit([] { step(Operation::exit, nullptr, __builtin_return_address(0)); });
  set_traps();
}

void deliver_to(Thread& thread) {
  while (thread.signals != 0) {
    const int signal = std::countr_zero(thread.signals) + 1;
    thread.signals &= thread.signals - 1;
    system_call(SYS_tkill, thread.kernel_id, signal);
  }
  if (std::exchange(thread.is_cancelled, false)) original(original_cancel, "pthread_cancel")(thread.handle);
}

bool is_expected_newcomer() { return newcomers > 0; }

HOPACSOTA_INTERPOSE("pthread_create", int, create_posix_thread,
                    (pthread_t * handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument)) {
  return start_thread(handle, attributes, routine, argument, __builtin_return_address(0));
}

// Its function returns an `int` in the register that holds the other's pointer.
HOPACSOTA_INTERPOSE("thrd_create", int, create_c_thread,
                    (pthread_t * handle, void* (*routine)(void*), void* argument)) {
  return start_thread(handle, nullptr, routine, argument, __builtin_return_address(0)) == 0 ? thrd_success : thrd_error;
}

HOPACSOTA_INTERPOSE("pthread_cancel", int, cancel_thread, (pthread_t handle)) {
  const bool is_deferred =
      defer_for(handle, __builtin_return_address(0), [](Thread& target) { target.is_cancelled = true; });
  return is_deferred ? 0 : original(original_cancel, "pthread_cancel")(handle);
}

HOPACSOTA_INTERPOSE("pthread_kill", int, signal_thread, (pthread_t handle, int signal)) {
  static int (*kill)(pthread_t, int) = nullptr;
  const auto send = [&](Thread& target) { target.signals |= std::uint64_t{1} << (signal - 1); };
  const bool is_deferred = signal > 0 && signal <= 64 && defer_for(handle, __builtin_return_address(0), send);
  return is_deferred ? 0 : original(kill, "pthread_kill")(handle, signal);
}

}  // namespace hopacsota::threads
