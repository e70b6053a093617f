// A thread that comes to one site waits there until no other can run. This finds at once what random search almost
// never does, where many threads must all be between the same two lines. The others run in canonical order under seed
// 0, and by partial order sampling under any other.

#include "threads/sites.h"
#include "threads/strategies/strategy.h"

namespace hopacsota::threads {
namespace {

/// A hold ends, since the others may be spinning until it does.
constexpr std::uint64_t longest_hold = 300'000;
/// A held thread can also miss the end of a short sleep, which is how a test that sleeps to wait for it fails.
std::uint64_t nanoseconds_to_lose = 200'000'000;

bool is_held(const Thread& thread) { return thread.held_since != never; }

void note_arrival(const Choice& choice) {
  Thread& thread = choice.current;
  const Request& request = block().request;
  if (thread.state != Thread::State::runnable || thread.site == nullptr || thread.site->site != request.held_site)
    return;
  if (thread.arrivals++ < request.free_arrivals) return;
  thread.held_since = choice.steps;
  block().summary.has_held = true;
}

Thread* pick_free(const Choice& choice) {
  if (block().request.seed != 0) {
    Thread* fair = highest(choice, [&](const Thread& thread) { return !is_held(thread) && choice.is_fair(thread); });
    return fair != nullptr ? fair : highest(choice, [](const Thread& thread) { return !is_held(thread); });
  }
  Thread* first = nullptr;
  for (Thread* thread : choice.runnable) {
    if (is_held(*thread)) continue;
    if (thread->index >= choice.usual.index) return thread;
    if (first == nullptr) first = thread;
  }
  return first;
}

}  // namespace

Thread& choose_by_holding(const Choice& choice) {
  note_arrival(choice);
  draw_priorities(choice);
  Thread* longest_held = choice.runnable[0];
  for (Thread* thread : choice.runnable) {
    if (thread->held_since < longest_held->held_since) longest_held = thread;
  }
  const bool is_overdue = is_held(*longest_held) && choice.steps - longest_held->held_since > longest_hold;
  Thread* chosen = is_overdue ? longest_held : pick_free(choice);
  if (chosen == nullptr && choice.next_to_wake != nullptr &&
      choice.next_to_wake->deadline - choice.now <= nanoseconds_to_lose) {
    nanoseconds_to_lose -= choice.next_to_wake->deadline - choice.now;
    return *choice.next_to_wake;
  }
  if (chosen == nullptr) chosen = block().request.seed == 0 ? longest_held : highest(choice, is_held);
  chosen->held_since = never;
  redraw_rivals(choice, *chosen);
  return *chosen;
}

}  // namespace hopacsota::threads
