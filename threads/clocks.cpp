// Time is virtual. It passes a little at each step and each reading, and jumps to the next deadline when all threads
// wait.

#include "threads/clocks.h"

#include <poll.h>
#include <sys/select.h>
#include <sys/time.h>

#include <algorithm>
#include <cerrno>

#include "threads/kernel.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::uint64_t nanoseconds_per_reading = 1'000;

/// What a clock reads when the process begins: the calendar's is at the start of 2025.
std::int64_t origin_of(clockid_t clock) {
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI) return 1'735'689'600 * second;
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0 ? 0 : 1'000 * second;
}

timespec timespec_of(std::uint64_t nanoseconds) {
  return {static_cast<time_t>(nanoseconds / second), static_cast<long>(nanoseconds % second)};
}

/// Past two centuries is never.
std::uint64_t later(std::int64_t from, const timespec& interval) {
  if (interval.tv_sec > 7'000'000'000) return never;
  return std::max<std::int64_t>(0, from + std::max<std::int64_t>(interval.tv_sec, 0) * second + interval.tv_nsec);
}

timespec read_clock(clockid_t clock, const void* caller) {
  // A loop that waits for a time to come is a spin like any other.
  step(Operation::read, nullptr, caller);
  pass_time(nanoseconds_per_reading);
  return timespec_of(origin_of(clock) + now());
}

/// Gives 0 or an error number.
int sleep_until(std::uint64_t deadline, timespec* remaining, const void* caller) {
  if (deadline == never) take_control();
  Thread* thread = controlled_thread();
  if (thread == nullptr) {
    pass_time(deadline - std::min(deadline, now()));
    return 0;
  }
  step(*thread, Operation::sleep, nullptr, caller);
  pthread_testcancel();
  const bool is_cut_short = wait_on(*thread, nullptr, 0, deadline) == Thread::Waking::interrupted;
  pthread_testcancel();
  if (is_cut_short && remaining != nullptr) *remaining = timespec_of(deadline - std::min(deadline, now()));
  return is_cut_short ? EINTR : 0;
}

/// As most calls report: 0, or -1 with `errno`.
int sleep_for(const timespec& interval, timespec* remaining, const void* caller) {
  const bool is_valid = interval.tv_sec >= 0 && interval.tv_nsec >= 0 && interval.tv_nsec < second;
  const int error = is_valid ? sleep_until(deadline_after(interval), remaining, caller) : EINVAL;
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

}  // namespace

std::uint64_t deadline_at(clockid_t clock, const timespec& reading) { return later(-origin_of(clock), reading); }
std::uint64_t deadline_after(const timespec& interval) { return later(static_cast<std::int64_t>(now()), interval); }

HOPACSOTA_INTERPOSE("clock_gettime", int, get_time, (clockid_t clock, timespec* reading)) {
  *reading = read_clock(clock, __builtin_return_address(0));
  return 0;
}

HOPACSOTA_INTERPOSE("timespec_get", int, get_timespec, (timespec * reading, int base)) {
  *reading = read_clock(CLOCK_REALTIME, __builtin_return_address(0));
  return base;
}

HOPACSOTA_INTERPOSE("gettimeofday", int, get_time_of_day, (timeval * reading, void* /*zone*/)) {
  const timespec exact = read_clock(CLOCK_REALTIME, __builtin_return_address(0));
  if (reading != nullptr) *reading = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

HOPACSOTA_INTERPOSE("time", time_t, get_seconds, (time_t * reading)) {
  const time_t seconds = read_clock(CLOCK_REALTIME, __builtin_return_address(0)).tv_sec;
  if (reading != nullptr) *reading = seconds;
  return seconds;
}

HOPACSOTA_INTERPOSE("clock", clock_t, get_processor_time, ()) {
  const timespec reading = read_clock(CLOCK_PROCESS_CPUTIME_ID, __builtin_return_address(0));
  return reading.tv_sec * CLOCKS_PER_SEC + reading.tv_nsec / (second / CLOCKS_PER_SEC);
}

HOPACSOTA_INTERPOSE("clock_nanosleep", int, sleep_on_clock,
                    (clockid_t clock, int flags, const timespec* time, timespec* remaining)) {
  const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
  return sleep_until(is_absolute ? deadline_at(clock, *time) : deadline_after(*time), is_absolute ? nullptr : remaining,
                     __builtin_return_address(0));
}

HOPACSOTA_INTERPOSE("nanosleep", int, sleep_nanoseconds, (const timespec* interval, timespec* remaining)) {
  return sleep_for(*interval, remaining, __builtin_return_address(0));
}

HOPACSOTA_INTERPOSE("thrd_sleep", int, sleep_c_thread, (const timespec* interval, timespec* remaining)) {
  return sleep_for(*interval, remaining, __builtin_return_address(0));
}

HOPACSOTA_INTERPOSE("usleep", int, sleep_microseconds, (unsigned count)) {
  return sleep_for(timespec_of(std::uint64_t{count} * 1000), nullptr, __builtin_return_address(0));
}

HOPACSOTA_INTERPOSE("sleep", unsigned, sleep_seconds, (unsigned count)) {
  timespec remaining{};
  sleep_for({count, 0}, &remaining, __builtin_return_address(0));
  return remaining.tv_sec;
}

// With no files to watch, these two are sleeps.
HOPACSOTA_INTERPOSE("poll", int, poll_files, (pollfd * files, nfds_t count, int milliseconds)) {
  static int (*known)(pollfd*, nfds_t, int) = nullptr;
  if (count != 0 || milliseconds < 0) return original(known, "poll")(files, count, milliseconds);
  return sleep_for(timespec_of(milliseconds * std::uint64_t{1'000'000}), nullptr, __builtin_return_address(0));
}

HOPACSOTA_INTERPOSE("select", int, select_files, (int count, fd_set* in, fd_set* out, fd_set* odd, timeval* interval)) {
  static int (*known)(int, fd_set*, fd_set*, fd_set*, timeval*) = nullptr;
  if (count != 0 || interval == nullptr) return original(known, "select")(count, in, out, odd, interval);
  return sleep_for(timespec_of(interval->tv_sec * second + interval->tv_usec * 1000), nullptr,
                   __builtin_return_address(0));
}

}  // namespace hopacsota::threads
