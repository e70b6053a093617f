#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

#include "sched/support/check.h"

namespace hopacsota::sched {

inline void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// A mutex that is only ever held briefly. Going to sleep costs far more than such a wait, so it never does. In builds
/// that check invariants it knows its holder.
class ShortMutex {
 public:
  void lock() {
    HOPACSOTA_CHECK(!is_held_here(), "a thread takes a lock once");
    if (!take()) [[unlikely]] {
      wait();
    }
  }
  bool try_lock() { return holder_.load(std::memory_order_relaxed) == 0 && take(); }
  void unlock() {
    HOPACSOTA_CHECK(is_held_here(), "only its holder lets go of a lock");
    holder_.store(0, std::memory_order_release);
  }

  /// Only for checks.
  bool is_held_here() const { return holder_.load(std::memory_order_relaxed) == this_thread(); }

 private:
  /// A fiber may wake on another thread, so the compiler must not keep an answer from before.
  [[gnu::noinline]] static std::uint32_t this_thread() {
    static std::atomic<std::uint32_t> threads = 0;
    static thread_local const std::uint32_t number = ++threads;
    asm volatile("");
    return number;
  }

  bool take() {
    std::uint32_t nobody = 0;
    return holder_.compare_exchange_strong(nobody, checks_invariants ? this_thread() : 1, std::memory_order_acquire);
  }

  [[gnu::noinline]] void wait() {
    constexpr int pauses = 64;
    // With more threads than cores, the holder may be waiting for this core.
    for (int attempt = 0; !try_lock(); ++attempt) attempt < pauses ? pause_briefly() : std::this_thread::yield();
  }

  std::atomic<std::uint32_t> holder_ = 0;
};

}  // namespace hopacsota::sched
