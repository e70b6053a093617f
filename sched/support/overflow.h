#pragma once

#include <cstddef>

namespace hopacsota::sched {

/// A segment of stack whose overflow gets a message.
struct WatchedStack {
  const std::byte* guard_begin;
  const std::byte* guard_end;
  /// What its body was promised.
  std::size_t room;
};

/// Says which segment this thread is about to run on, or none, and returns the one before. If the thread then touches
/// its guard, a line goes to stderr, and the fault goes on to whoever handled SIGSEGV before.
const WatchedStack* watch_for_overflow(const WatchedStack* stack);

}  // namespace hopacsota::sched
