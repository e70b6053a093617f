#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>

#include "sched/support/held_mutex.h"

namespace hopacsota::sched {

/// Where idle workers wait for work. Waking a sleeper costs more than most bodies, so one of them stays awake for a
/// while. Every call is made with the lock held.
class Bell {
 public:
  virtual ~Bell() = default;

  /// Lets go of the lock until a ring, or for no reason.
  void wait(HeldLock& lock);

  /// Gets one worker on its way, unless one is already. That one rings again if there is more to do.
  void ring() {
    if (has_listener_) {
      was_rung_.store(true, std::memory_order_relaxed);
    } else if (sleepers_ > 0 && !is_waking_) {
      is_waking_ = true;
      asleep_.notify_one();
    }
  }

  void ring_all() {
    was_rung_.store(true, std::memory_order_relaxed);
    if (sleepers_ > 0) asleep_.notify_all();
  }

 protected:
  /// Earlier rings are forgotten under the lock, so that no later one is.
  virtual void start_listening(HeldLock& lock) {
    forget_rings();
    lock.unlock();
  }
  void forget_rings() { was_rung_.store(false, std::memory_order_relaxed); }

 private:
  void listen() const;

  bool has_listener_ = false;
  bool is_waking_ = false;
  std::size_t sleepers_ = 0;
  std::condition_variable_any asleep_;
  alignas(64) std::atomic<bool> was_rung_ = false;
};

}  // namespace hopacsota::sched
