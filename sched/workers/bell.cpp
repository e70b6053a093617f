#include "sched/workers/bell.h"

#include <thread>

#include "sched/support/short_mutex.h"

namespace hopacsota::sched {
namespace {

bool hears(const Bell::Look& listen) {
  constexpr int rounds = 200;
  constexpr int pauses_per_round = 50;
  for (int round = 0; round < rounds; ++round) {
    if (listen()) return true;
    for (int count = 0; count < pauses_per_round; ++count) pause_briefly();
    // With more workers than cores, the one that has work may be waiting for this core.
    std::this_thread::yield();
  }
  return false;
}

}  // namespace

void Bell::join() {
  const std::lock_guard lock(mutex_);
  ++workers_;
}

bool Bell::wait(const Look& has_news, const Look& listen) {
  std::unique_lock lock(mutex_);
  if (!has_listener_ && sleepers_ + 1 < workers_ && is_wary()) {
    has_listener_ = true;
    update();
    lock.unlock();
    const bool has_heard = hears(listen);
    lock.lock();
    has_listener_ = false;
    update();
    if (has_heard) return true;
  }
  // Counted first, so that whoever makes work after the last look rings.
  const bool is_last = ++sleepers_ == workers_;
  update();
  const bool has_seen = (is_last || is_wary()) && has_news();
  if (!has_seen && !is_last) {
    asleep_.wait(lock);
    is_waking_ = false;
  }
  --sleepers_;
  update();
  return has_seen || !is_last;
}

void Bell::ring() {
  {
    const std::lock_guard lock(mutex_);
    if (!wants_ring()) return;
    is_waking_ = true;
    update();
  }
  asleep_.notify_one();
}

void Bell::ring_all() {
  const std::lock_guard lock(mutex_);
  asleep_.notify_all();
}

}  // namespace hopacsota::sched
