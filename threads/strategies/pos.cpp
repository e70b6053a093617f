// Partial order sampling (Yuan, Yang and Gu, 2018): each pending operation has a random priority, and the highest runs.
// An operation that conflicts with it then draws again, so that orders which differ are about equally likely.

#include "threads/strategies/strategy.h"

namespace hopacsota::threads {
namespace {

bool only_reads(const Thread& thread) {
  return thread.operation == Operation::read || thread.operation == Operation::atomic_read;
}

}  // namespace

void draw_priorities(const Choice& choice) {
  for (Thread* thread : choice.runnable) {
    if (thread->priority == 0) thread->priority = draw() | 1U;
  }
}

void redraw_rivals(const Choice& choice, const Thread& chosen) {
  for (Thread* thread : choice.runnable) {
    const bool conflicts =
        chosen.object != nullptr && thread->object == chosen.object && !(only_reads(*thread) && only_reads(chosen));
    // A thread that spins would outdraw a low priority for a long time.
    if (thread == &chosen || conflicts || choice.is_tired) thread->priority = 0;
  }
}

Thread& choose_by_pos(const Choice& choice) {
  draw_priorities(choice);
  Thread& chosen = *highest(choice, [&](const Thread& thread) { return choice.is_fair(thread); });
  redraw_rivals(choice, chosen);
  return chosen;
}

}  // namespace hopacsota::threads
