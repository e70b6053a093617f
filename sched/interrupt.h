#pragma once

#include <atomic>

namespace hopacsota::sched {

/// Leaves a build that was interrupted. It is no `std::exception`, so that nothing takes it for the build's own fault.
struct Interrupted {};

/// Like a signal, it is for the whole process. If it is set, every build asks it at each poll and each new body, from
/// any thread, and throws `Interrupted` once it says so.
inline std::atomic<bool (*)()> interruption = nullptr;

inline bool is_interrupted() {
  const auto ask = interruption.load(std::memory_order_relaxed);
  return ask != nullptr && ask();
}

}  // namespace hopacsota::sched
