#include "sched/support/overflow.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

namespace hopacsota::sched {
namespace {

thread_local const WatchedStack* watched_stack = nullptr;
struct sigaction earlier_fault_action;

void on_segmentation_fault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto* address = static_cast<const std::byte*>(fault->si_addr);
  if (watched_stack != nullptr && address >= watched_stack->guard_begin && address < watched_stack->guard_end) {
    std::array<char, 200> line{};
    const char* end = fmt::format_to(line.data(),
                                     "hopacsota: a body overflowed its stack of {} KiB; if its recursion does end, "
                                     "give its query or kind more `stack_bytes`\n",
                                     watched_stack->room >> 10U);
    [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), end - line.data());
  }
  sigaction(signal, &earlier_fault_action, nullptr);
  // A real fault happens again on return.
  if (fault->si_code <= 0) std::raise(signal);
}

/// Where this thread's handlers run, since the stack that faulted is full. A thread that has one keeps it.
class SignalStack {
 public:
  SignalStack() {
    [[maybe_unused]] static const int once = [] {
      struct sigaction action = {};
      action.sa_sigaction = on_segmentation_fault;
      action.sa_flags = SA_SIGINFO | SA_ONSTACK;
      return sigaction(SIGSEGV, &action, &earlier_fault_action);
    }();
    stack_t present{};
    if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
    constexpr std::size_t bytes = std::size_t{64} << 10U;
    own_ = {std::malloc(bytes), 0, bytes};
    if (own_.ss_sp != nullptr) sigaltstack(&own_, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    own_.ss_flags = SS_DISABLE;
    if (own_.ss_sp != nullptr && sigaltstack(&own_, nullptr) == 0) std::free(own_.ss_sp);
  }

 private:
  stack_t own_{};
};

}  // namespace

// Never inlined, since a caller may have moved to another thread since it last asked.
[[gnu::noinline]] const WatchedStack* watch_for_overflow(const WatchedStack* stack) {
  static thread_local const SignalStack signal_stack;
  asm volatile("");
  return std::exchange(watched_stack, stack);
}

}  // namespace hopacsota::sched
