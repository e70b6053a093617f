#pragma once

#include <mutex>

namespace hopacsota::sched {

inline void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// Locks a mutex that is only ever held briefly. Going to sleep costs far more than such a wait, so it tries first.
template <class Mutex>
void lock_briefly(std::unique_lock<Mutex>& lock) {
  constexpr int attempts = 200;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (lock.try_lock()) return;
    pause_briefly();
  }
  lock.lock();
}

template <class Mutex>
std::unique_lock<Mutex> short_lock(Mutex& mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  lock_briefly(lock);
  return lock;
}

}  // namespace hopacsota::sched
