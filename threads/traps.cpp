// There is one way to block: the futex. A seccomp filter turns it into SIGSYS, and the handler parks and wakes threads
// in the scheduler. So the C library's own mutexes, condition variables, semaphores and barriers run as they are, and
// so do libraries that make the call inline, as OpenMP's does.

#include "threads/traps.h"

#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstring>

#include "threads/clocks.h"
#include "threads/kernel.h"
#include "threads/lifecycle.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {
namespace {

constexpr std::uint64_t trap_bit = std::uint64_t{1} << (SIGSYS - 1);

struct Call {
  template <class Pointee>
  Pointee* pointer(std::size_t index) const {
    return reinterpret_cast<Pointee*>(arguments[index]);  // NOLINT(performance-no-int-to-ptr)
  }
  long pass_on() const {
    return system_call(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  }

  long number;
  std::array<long, 6> arguments;
  const void* caller;
};

long futex_wait(Thread& thread, const Call& call, bool is_absolute) {
  const auto* futex = call.pointer<const std::uint32_t>(0);
  if (!thread.is_in_call) step(thread, Operation::futex_wait, futex, call.caller);
  if (*futex != static_cast<std::uint32_t>(call.arguments[2])) return -EAGAIN;
  std::uint64_t deadline = never;
  if (const auto* timeout = call.pointer<const timespec>(3)) {
    const clockid_t clock = (call.arguments[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    deadline = is_absolute ? deadline_at(clock, *timeout) : deadline_after(*timeout);
  }
  const Thread::Waking why = wait_on(thread, futex, is_absolute ? call.arguments[5] : UINT32_MAX, deadline);
  return why == Thread::Waking::woken ? 0 : why == Thread::Waking::timed_out ? -ETIMEDOUT : -EINTR;
}

long futex_wake(Thread& thread, const Call& call, std::uint32_t bitset, std::uint32_t most) {
  const auto* futex = call.pointer<const std::uint32_t>(0);
  if (!thread.is_in_call) step(thread, Operation::futex_wake, futex, call.caller);
  // A new thread may wait for its creator before it comes under control.
  if (thread.is_in_call && thread.operation == Operation::create) call.pass_on();
  // The C library's waiters look again, so if all are woken, the schedule decides which of them wins.
  return wake(futex, bitset, thread.is_in_call ? UINT32_MAX : most);
}

long futex(Thread& thread, const Call& call) {
  const auto count = static_cast<std::uint32_t>(call.arguments[2]);
  switch (call.arguments[1] & FUTEX_CMD_MASK) {
    case FUTEX_WAIT: return futex_wait(thread, call, false);
    case FUTEX_WAIT_BITSET: return futex_wait(thread, call, true);
    case FUTEX_WAKE: return futex_wake(thread, call, UINT32_MAX, count);
    case FUTEX_WAKE_BITSET: return futex_wake(thread, call, call.arguments[5], count);
    // A waiter must bear being woken for no reason, so it need not be moved.
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE: return futex_wake(thread, call, UINT32_MAX, UINT32_MAX);
    default: refuse("it uses a kind of futex that is not scheduled, such as a mutex with priority inheritance");
  }
}

/// Programs and the C library block all signals at times, and a trap that is blocked kills the process. The mask that
/// counts is the one that the handler returns to.
long change_signal_mask(const Call& call, ucontext_t& context) {
  if (own_thread == nullptr && !is_expected_newcomer())
    refuse("it has a thread that neither pthread_create nor thrd_create made");
  std::uint64_t old = 0;
  std::memcpy(&old, &context.uc_sigmask, sizeof old);
  if (const auto* given = call.pointer<const std::uint64_t>(1)) {
    const auto how = static_cast<int>(call.arguments[0]);
    if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return -EINVAL;
    const std::uint64_t mask = (how == SIG_BLOCK     ? old | *given
                                : how == SIG_UNBLOCK ? old & ~*given
                                                     : *given) &
                               ~trap_bit;
    std::memcpy(&context.uc_sigmask, &mask, sizeof mask);
  }
  if (auto* before = call.pointer<std::uint64_t>(2)) *before = old;
  return 0;
}

long answer(const Call& call, ucontext_t& context) {
  Thread* thread = controlled_thread();
  switch (call.number) {
    case SYS_rt_sigprocmask: return change_signal_mask(call, context);
    case SYS_futex: return thread != nullptr ? futex(*thread, call) : call.pass_on();
    case SYS_sched_yield: step(Operation::yield, nullptr, call.caller); return 0;
    case SYS_exit:
      if (thread != nullptr) finish(*thread);
      return call.pass_on();
    // The filter would go with it, into a program that has no handler.
    case SYS_execve: refuse("it runs another program once it has threads: ", call.pointer<const char>(0));
    default: refuse("it starts another process once it has threads, by fork, posix_spawn, system or popen");
  }
}

void on_trap(int /*signal*/, siginfo_t* information, void* raw_context) {
  auto& context = *static_cast<ucontext_t*>(raw_context);
  greg_t* registers = context.uc_mcontext.gregs;
  const Call call{information->si_syscall,
                  {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10], registers[REG_R8],
                   registers[REG_R9]},
                  information->si_call_addr};
  registers[REG_RAX] = answer(call, context);
}

class Filter {
 public:
  void load(std::size_t offset) { add(BPF_LD | BPF_W | BPF_ABS, offset); }
  void give(std::uint32_t action) { add(BPF_RET | BPF_K, action); }
  /// Skips so many instructions unless the test holds.
  void only_if(std::uint16_t test, std::uint32_t value, std::uint8_t count) {
    add(BPF_JMP | test | BPF_K, value, count);
  }

  bool install() {
    const sock_fprog program{size_, code_.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           system_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, word_of(&program)) == 0;
  }

 private:
  void add(std::uint16_t operation, std::uint32_t value, std::uint8_t skipped = 0) {
    code_[size_++] = {operation, 0, skipped, value};
  }

  std::array<sock_filter, 48> code_{};
  std::uint16_t size_ = 0;
};

Filter make_filter() {
  Filter filter;
  const auto by_first_argument = [&](std::uint32_t number, std::uint16_t test, std::uint32_t value, std::uint32_t then,
                                     std::uint32_t otherwise) {
    filter.only_if(BPF_JEQ, number, 4);
    filter.load(offsetof(seccomp_data, args));
    filter.only_if(test, value, 1);
    filter.give(then);
    filter.give(otherwise);
  };
  // Our own calls are known by their address: the program's could hold any value in a register.
  filter.load(offsetof(seccomp_data, instruction_pointer));
  filter.only_if(BPF_JEQ, system_call_address(), 3);
  filter.load(offsetof(seccomp_data, instruction_pointer) + 4);
  filter.only_if(BPF_JEQ, system_call_address() >> 32U, 1);
  filter.give(SECCOMP_RET_ALLOW);

  filter.load(offsetof(seccomp_data, nr));
  for (const int number :
       {SYS_futex, SYS_rt_sigprocmask, SYS_sched_yield, SYS_exit, SYS_execve, SYS_execveat, SYS_fork, SYS_vfork}) {
    filter.only_if(BPF_JEQ, number, 1);
    filter.give(SECCOMP_RET_TRAP);
  }
  // A filter cannot read the flags of `clone3`, and callers fall back from it.
  filter.only_if(BPF_JEQ, SYS_clone3, 1);
  filter.give(SECCOMP_RET_ERRNO | ENOSYS);
  by_first_argument(SYS_clone, BPF_JSET, CLONE_THREAD, SECCOMP_RET_ALLOW, SECCOMP_RET_TRAP);
  by_first_argument(SYS_rt_sigaction, BPF_JEQ, SIGSYS, SECCOMP_RET_ERRNO, SECCOMP_RET_ALLOW);
  filter.give(SECCOMP_RET_ALLOW);
  return filter;
}

}  // namespace

void set_traps() {
  struct sigaction action = {};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGSYS, &action, nullptr);
  system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, word_of(&trap_bit), 0, sizeof trap_bit);
  if (!make_filter().install()) refuse("this system lets no process install a seccomp filter");
}

// A handler's own mask must leave the trap open too.
HOPACSOTA_INTERPOSE("sigaction", int, set_action, (int signal, const struct sigaction* action, struct sigaction* old)) {
  static int (*set)(int, const struct sigaction*, struct sigaction*) = nullptr;
  struct sigaction open = {};
  if (action != nullptr) open = *action;
  sigdelset(&open.sa_mask, SIGSYS);
  return original(set, "sigaction")(signal, action != nullptr ? &open : nullptr, old);
}

}  // namespace hopacsota::threads
