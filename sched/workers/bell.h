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

 private:
  /// Without the lock. Returns whether it heard a ring.
  bool listen() const;
  /// With the lock again: a ring may have come since the listener gave up.
  virtual bool was_rung(bool /*was_heard*/) const { return was_rung_.load(std::memory_order_relaxed); }

  bool has_listener_ = false;
  bool is_waking_ = false;
  std::size_t sleepers_ = 0;
  std::condition_variable_any asleep_;
  alignas(64) std::atomic<bool> was_rung_ = false;
};

}  // namespace hopacsota::sched
