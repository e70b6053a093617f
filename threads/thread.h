#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "threads/protocol.h"

namespace hopacsota::threads {

struct KnownSite;

inline constexpr std::size_t most_threads = std::size_t{1} << 17U;
inline constexpr std::uint64_t never = UINT64_MAX;

/// One of the program's threads. Only the thread that has the turn touches any of them, but for `turn`.
struct Thread {
  enum class State : std::uint8_t { runnable, blocked, finished };
  enum class Waking : std::uint8_t { woken, timed_out, interrupted };

  std::uint32_t index = 0;
  std::int32_t kernel_id = 0;
  pthread_t handle = 0;
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  std::atomic<std::uint32_t> turn = 0;
  State state = State::runnable;

  // What it is about to do.
  Operation operation = Operation::start;
  const volatile void* object = nullptr;
  KnownSite* site = nullptr;
  std::uint64_t steps = 0;
  /// It is inside a call that has had its scheduling point.
  bool is_in_call = false;
  /// It is inside the runtime, which takes no step of the program's.
  bool is_in_runtime = false;
  /// The return addresses of instrumented functions, as a ring.
  std::array<std::uint16_t, 64> callers{};
  std::uint32_t depth = 0;

  // While it is blocked.
  const std::uint32_t* futex = nullptr;
  std::uint32_t expected = 0;
  std::uint32_t bitset = 0;
  std::uint64_t blocked_at = 0;
  std::uint64_t deadline = never;
  Waking waking = Waking::woken;
  Frames frames{};

  // What others have sent it. It raises these itself, once it has the turn.
  std::uint64_t signals = 0;
  bool is_cancelled = false;

  // For the census.
  const Thread* parent = nullptr;
  const Thread* joiner = nullptr;
  std::uint64_t created_at = 0;
  std::uint64_t joined_at = never;
  /// A bit for each lock that it holds; several locks share one.
  std::uint64_t locks = 0;

  // For the strategy.
  std::uint64_t priority = 0;
  std::uint64_t arrivals = 0;
  std::uint64_t held_since = never;

  std::uint64_t random_stream = 0;
};

}  // namespace hopacsota::threads
