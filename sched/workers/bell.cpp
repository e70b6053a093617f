#include "sched/workers/bell.h"

#include <thread>

#include "sched/support/short_lock.h"

namespace hopacsota::sched {

void Bell::wait(HeldLock& lock) {
  if (!has_listener_) {
    has_listener_ = true;
    start_listening(lock);
    listen();
    lock_briefly(lock);
    has_listener_ = false;
    if (was_rung_.load(std::memory_order_relaxed)) return;
  }
  ++sleepers_;
  asleep_.wait(lock);
  --sleepers_;
  is_waking_ = false;
}

void Bell::listen() const {
  constexpr int rounds = 200;
  constexpr int pauses_per_round = 50;
  for (int round = 0; round < rounds; ++round) {
    for (int count = 0; count < pauses_per_round; ++count) {
      if (was_rung_.load(std::memory_order_relaxed)) return;
      pause_briefly();
    }
    // With more workers than cores, the one that would ring may be waiting for this core.
    std::this_thread::yield();
  }
}

}  // namespace hopacsota::sched
