#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "sched/support/check.h"

namespace hopacsota::sched {

/// A mutex that knows its holder, in builds that check invariants.
class HeldMutex {
 public:
  void lock() {
    HOPACSOTA_CHECK(!is_held_here(), "a thread takes the lock once");
    mutex_.lock();
    set_holder(true);
  }
  bool try_lock() {
    if (!mutex_.try_lock()) return false;
    set_holder(true);
    return true;
  }
  void unlock() {
    HOPACSOTA_CHECK(is_held_here(), "only its holder lets go of the lock");
    set_holder(false);
    mutex_.unlock();
  }

  /// Only for checks.
  bool is_held_here() const { return holder_.load(std::memory_order_relaxed) == this_thread(); }

 private:
  /// A fiber may wake on another thread, so the compiler must not keep an answer from before.
  [[gnu::noinline]] static std::thread::id this_thread() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return std::this_thread::get_id();
  }
  void set_holder(bool is_held) {
    if (checks_invariants) holder_.store(is_held ? this_thread() : std::thread::id(), std::memory_order_relaxed);
  }

  std::mutex mutex_;
  std::atomic<std::thread::id> holder_;
};

using HeldLock = std::unique_lock<HeldMutex>;

}  // namespace hopacsota::sched
