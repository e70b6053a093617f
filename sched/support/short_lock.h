#pragma once

#include <mutex>

namespace hopacsota::sched {

inline void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// Locks a mutex that is only ever held briefly. Going to sleep costs far more than such a wait, so it tries first.
inline void lock_briefly(std::unique_lock<std::mutex>& lock) {
  constexpr int attempts = 200;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (lock.try_lock()) return;
    pause_briefly();
  }
  lock.lock();
}

inline std::unique_lock<std::mutex> short_lock(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  lock_briefly(lock);
  return lock;
}

}  // namespace hopacsota::sched
