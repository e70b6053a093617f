#include "threads/scheduler.h"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <utility>

#include "threads/census.h"
#include "threads/choosing.h"
#include "threads/kernel.h"
#include "threads/lifecycle.h"
#include "threads/sites.h"
#include "threads/strategies/strategy.h"

namespace hopacsota::threads {

constinit thread_local Thread* own_thread = nullptr;

namespace {

using State = Thread::State;
using Waking = Thread::Waking;

/// After so many steps in a row a thread may be spinning, and gives way.
constexpr std::uint64_t quantum = 10'000;
/// In steps. A loop of yields or sleeps is slow, and must meet the limit as soon as a loop of reads does.
constexpr std::uint64_t cost_of_yielding = 100;
constexpr std::uint64_t nanoseconds_per_step = 10;

Block* shared = nullptr;
Thread* all = nullptr;
Thread** live = nullptr;
Thread** runnable = nullptr;
std::size_t live_count = 0;
std::uint64_t steps = 0;
std::uint64_t streak = 0;
std::uint64_t virtual_time = 0;
/// It has passed on the turn for good, and the kernel may still be ending it.
const Thread* dying = nullptr;

void unblock(Thread& thread, Waking why) {
  thread.state = State::runnable;
  thread.waking = why;
  thread.deadline = never;
}

/// Returns the blocked thread whose deadline is next.
Thread* expire_deadlines() {
  Thread* next = nullptr;
  for (Thread* thread : live_threads()) {
    if (thread->deadline <= virtual_time) unblock(*thread, Waking::timed_out);
    if (thread->deadline < (next != nullptr ? next->deadline : never)) next = thread;
  }
  return next;
}

std::span<Thread* const> runnable_threads() {
  const auto can_run = [](const Thread* thread) { return thread->state == State::runnable; };
  return {runnable, std::ranges::copy_if(live_threads(), runnable, can_run).out};
}

/// The thread whose number a lock, or the word that a join waits on, holds.
std::uint32_t awaited_by(const Thread& thread) {
  if (thread.state != State::blocked) return no_thread;
  std::uint32_t kernel_id = thread.operation == Operation::join ? thread.expected : 0;
  if (thread.operation == Operation::lock && thread.object == thread.futex)
    kernel_id = static_cast<const volatile pthread_mutex_t*>(thread.object)->__data.__owner;
  for (std::uint32_t index = shared->summary.threads; kernel_id != 0 && index-- > 0;) {
    if (static_cast<std::uint32_t>(all[index].kernel_id) == kernel_id) return index;
  }
  return no_thread;
}

[[noreturn]] void give_up(Thread& current, Ending ending) {
  if (shared->request.is_detailed) current.frames = capture_frames();
  for (const Thread* thread : live_threads()) {
    shared->stragglers.add(
        {thread->index, awaited_by(*thread), thread->operation, thread->state == State::blocked, thread->frames});
  }
  end_run(ending);
}

void count_step(Thread& thread, std::uint64_t cost) {
  ++thread.steps;
  steps += cost;
  virtual_time += cost * nanoseconds_per_step;
  shared->steps.store(steps, std::memory_order_relaxed);
  if (steps > shared->request.most_steps) give_up(thread, Ending::livelock);
}

/// The kernel clears a thread's number as it ends it, which lets a join return and a stack be used again. No thread may
/// see that happen at a moment of the kernel's choosing.
void await_dying() {
  const Thread* thread = std::exchange(dying, nullptr);
  // The first thread stays known to the kernel until the process ends.
  while (thread != nullptr && thread->index != 0 && system_call(SYS_tkill, thread->kernel_id, 0) == 0)
    system_call(SYS_sched_yield);
}

void await_turn(Thread& thread) {
  while (thread.turn.exchange(0, std::memory_order_acquire) == 0)
    system_call(SYS_futex, word_of(&thread.turn), FUTEX_WAIT_PRIVATE, 0);
  await_dying();
}

/// Lets the strategy choose, and returns once this thread has the turn again, or at once if it has finished.
void decide(Thread& current, bool is_tired) {
  Thread* next_to_wake = expire_deadlines();
  if (runnable_threads().empty()) {
    if (next_to_wake == nullptr) give_up(current, Ending::deadlock);
    virtual_time = next_to_wake->deadline;
    next_to_wake = expire_deadlines();
  }
  Thread& chosen = choose(current, is_tired, runnable_threads(), next_to_wake);
  if (chosen.state == State::blocked) {
    virtual_time = chosen.deadline;
    expire_deadlines();
  }
  if (is_tired || &chosen != &current) streak = 0;
  if (&chosen == &current) return;

  const bool is_leaving = current.state == State::finished;
  if (shared->request.is_detailed && !is_leaving) current.frames = capture_frames();
  chosen.turn.store(1, std::memory_order_release);
  system_call(SYS_futex, word_of(&chosen.turn), FUTEX_WAKE_PRIVATE, 1);
  if (!is_leaving) await_turn(current);
}

/// Runs the runtime's own code for a thread, and then what other threads have sent it meanwhile.
template <class Work>
void in_runtime(Thread& thread, Work work) {
  const int program_error = errno;
  thread.is_in_runtime = true;
  work();
  thread.is_in_runtime = false;
  errno = program_error;
  if (thread.signals != 0 || thread.is_cancelled) deliver_to(thread);
}

/// Calls of one wrapper, such as `std::mutex::lock`, are told apart by the last few functions on the way there.
std::uint16_t callers_of(const Thread& thread) {
  std::uint64_t hash = 0;
  for (std::uint32_t back = 1; back <= std::min(thread.depth, 4U); ++back)
    hash = scramble(hash + thread.callers[(thread.depth - back) % thread.callers.size()]);
  return static_cast<std::uint16_t>(hash);
}

void drop_from_live(Thread& thread) {
  thread.state = State::finished;
  live_count = std::remove(live, live + live_count, &thread) - live;
}

}  // namespace

void take_control() {
  if (shared != nullptr) return;
  shared = &block();
  all = allocate_array<Thread>(most_threads);
  live = allocate_array<Thread*>(most_threads);
  runnable = allocate_array<Thread*>(most_threads);
  prepare_process();
  Thread& first = add_thread();
  first.kernel_id = static_cast<std::int32_t>(system_call(SYS_gettid));
  first.handle = pthread_self();
  own_thread = &first;
}

Thread& add_thread() {
  std::uint32_t& count = shared->summary.threads;
  if (count == most_threads) refuse("it starts more than 131,072 threads in all");
  Thread& thread = *new (&all[count]) Thread{.index = count, .parent = own_thread, .created_at = steps};
  thread.random_stream = scramble(++count);
  return *(live[live_count++] = &thread);
}

void begin(Thread& thread) {
  thread.kernel_id = static_cast<std::int32_t>(system_call(SYS_gettid));
  await_turn(thread);
  own_thread = &thread;
  in_runtime(thread, [] {});
}

void discard(Thread& thread) { drop_from_live(thread); }

void finish(Thread& thread) {
  thread.is_in_runtime = true;
  thread.operation = Operation::finish;
  thread.site = nullptr;
  count_step(thread, 1);
  drop_from_live(thread);
  // It is the kernel that wakes a join, or the waiter for a robust lock, and each waits on this thread's number.
  for (Thread* other : live_threads()) {
    if (other->state == State::blocked && other->futex != nullptr &&
        (other->operation == Operation::join || other->operation == Operation::lock) &&
        (other->expected & FUTEX_TID_MASK) == static_cast<std::uint32_t>(thread.kernel_id))
      unblock(*other, Waking::woken);
  }
  dying = &thread;
  if (live_count > 0) decide(thread, false);
}

std::span<Thread* const> live_threads() { return {live, live_count}; }

Thread* thread_with(pthread_t handle) {
  for (std::uint32_t index = shared != nullptr ? shared->summary.threads : 0; index-- > 0;) {
    if (all[index].handle == handle) return &all[index];
  }
  return nullptr;
}

void step(Thread& thread, Operation operation, const volatile void* object, const void* caller, std::size_t bytes) {
  in_runtime(thread, [&] {
    const bool yields = operation == Operation::yield || operation == Operation::sleep;
    thread.operation = operation;
    thread.object = object;
    thread.site = &site_at(caller, is_plain(operation) ? 0 : callers_of(thread));
    count_step(thread, yields ? cost_of_yielding : 1);
    const bool is_tired = yields || ++streak > quantum;
    const bool departs = shared->request.strategy == Strategy::depart && departure_of(thread) != nullptr;
    if (!is_plain(operation) || thread.site->is_point || is_tired || departs) decide(thread, is_tired);
    if (shared->request.takes_census) count_in_census(thread, bytes, steps);
  });
}

std::uint64_t steps_so_far() { return steps; }

Waking wait_on(Thread& thread, const std::uint32_t* futex, std::uint32_t bitset, std::uint64_t deadline) {
  in_runtime(thread, [&] {
    count_step(thread, deadline == never ? 1 : cost_of_yielding);
    thread.state = State::blocked;
    thread.futex = futex;
    thread.expected = futex != nullptr ? *futex : 0;
    thread.bitset = bitset;
    thread.blocked_at = steps;
    thread.deadline = deadline;
    // It has been at this site already, as far as a strategy is concerned.
    KnownSite* site = std::exchange(thread.site, nullptr);
    decide(thread, deadline <= virtual_time);
    thread.site = site;
  });
  return thread.waking;
}

std::uint32_t wake(const std::uint32_t* futex, std::uint32_t bitset, std::uint32_t most) {
  expire_deadlines();
  for (std::uint32_t woken = 0;; ++woken) {
    Thread* oldest = nullptr;
    for (Thread* thread : live_threads()) {
      const bool waits = thread->state == State::blocked && thread->futex == futex && (thread->bitset & bitset) != 0;
      if (waits && (oldest == nullptr || thread->blocked_at < oldest->blocked_at)) oldest = thread;
    }
    if (oldest == nullptr || woken == most) return woken;
    unblock(*oldest, Waking::woken);
  }
}

void interrupt(Thread& thread) {
  if (thread.state == State::blocked) unblock(thread, Waking::interrupted);
}

std::uint64_t now() { return virtual_time; }
void pass_time(std::uint64_t nanoseconds) { virtual_time += nanoseconds; }

}  // namespace hopacsota::threads
