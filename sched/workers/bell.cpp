#include "sched/workers/bell.h"

#include <thread>

#include "sched/support/short_lock.h"

namespace hopacsota::sched {

void Bell::wait(HeldLock& lock) {
  if (!has_listener_) {
    has_listener_ = true;
    was_rung_.store(false, std::memory_order_relaxed);
    lock.unlock();
    const bool was_heard = listen();
    lock_briefly(lock);
    has_listener_ = false;
    if (was_rung(was_heard)) return;
  }
  ++sleepers_;
  asleep_.wait(lock);
  --sleepers_;
  is_waking_ = false;
}

bool Bell::listen() const {
  constexpr int rounds = 200;
  constexpr int pauses_per_round = 50;
  for (int round = 0; round < rounds; ++round) {
    for (int count = 0; count < pauses_per_round; ++count) {
      if (was_rung_.load(std::memory_order_relaxed)) return true;
      pause_briefly();
    }
    // With more workers than cores, the one that would ring may be waiting for this core.
    std::this_thread::yield();
  }
  return false;
}

}  // namespace hopacsota::sched
