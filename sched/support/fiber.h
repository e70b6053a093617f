#pragma once

#include <cstdint>
#include <memory>

#include "sched/support/overflow.h"

namespace hopacsota::sched {

/// A segment of stack and the call that runs on it. Fibers nest: code on one may enter another, and may suspend the
/// outer one from there.
class Fiber {
 public:
  struct Release {
    void operator()(Fiber* fiber) const;
  };
  /// To be dropped only before the first `enter`, or once the call has returned.
  using Handle = std::unique_ptr<Fiber, Release>;

  /// A pooled fiber that will make this call, with at least `room` bytes above its low mark. The call must not throw.
  static Handle start(void (*call)(void*), void* closure, std::size_t room = 0);

  /// Runs the fiber on this thread until it suspends or its call returns.
  void enter();
  /// Returns from `enter`. The next `enter` returns from here.
  void suspend();

  /// The address below which a recursion should move to another segment.
  std::uintptr_t low_mark() const;

 private:
  /// Where execution left a stack, and what the sanitizers know that stack by.
  struct Continuation {
    void* registers = nullptr;
    const void* stack_bottom = nullptr;
    std::size_t stack_size = 0;
    void* thread_sanitizer_fiber = nullptr;
    /// The segment of that stack, if it has a guard only while it runs.
    std::byte* borrower = nullptr;
    const WatchedStack* watched = nullptr;
  };
  class Pool;

  Fiber(std::byte* segment, unsigned size_class, bool has_guard);
  void jump(Continuation& there, Continuation& here);

  std::byte* segment_;
  unsigned size_class_;
  bool has_guard_;
  WatchedStack watched_;
  Continuation inside_;
  Continuation outside_;
  void (*call_)(void*) = nullptr;
  void* closure_ = nullptr;
  Fiber* next_free_ = nullptr;
};

}  // namespace hopacsota::sched
