#pragma once

#include <cstdint>
#include <span>

#include "threads/kernel.h"
#include "threads/thread.h"

namespace hopacsota::threads {

/// One decision: which thread takes the next step.
struct Choice {
  /// The thread that has the turn. It has just come to its operation, or blocked, or finished.
  Thread& current;
  /// It has yielded, or has run for long. A strategy that kept to it could starve the thread that it waits for.
  bool is_tired;
  /// At least one, by index.
  std::span<Thread* const> runnable;
  /// What the canonical schedule does.
  Thread& usual;
  /// The blocked thread whose deadline comes first, if any. To choose it is to let time pass until then.
  Thread* next_to_wake;
  std::uint64_t steps;
  std::uint64_t now;

  /// Whether it is one to pick among.
  bool is_fair(const Thread& thread) const { return !is_tired || &thread != &current || runnable.size() == 1; }
};

/// The run's own stream, from its seed.
inline std::uint64_t draw() {
  static std::uint64_t stream = scramble(block().request.seed + 1);
  return draw_from(stream);
}

/// Of the threads that `admits` takes, the one with the highest priority; or null.
template <class Admits>
Thread* highest(const Choice& choice, Admits admits) {
  Thread* best = nullptr;
  for (Thread* thread : choice.runnable) {
    if (admits(*thread) && (best == nullptr || thread->priority > best->priority)) best = thread;
  }
  return best;
}

/// Partial order sampling's two moves, which holding uses too.
void draw_priorities(const Choice& choice);
void redraw_rivals(const Choice& choice, const Thread& chosen);

Thread& choose_by_walk(const Choice& choice);
Thread& choose_by_pct(const Choice& choice);
Thread& choose_by_pos(const Choice& choice);
Thread& choose_by_holding(const Choice& choice);

/// The departure that the thread makes at its present step, if any.
const Departure* departure_of(const Thread& thread);

}  // namespace hopacsota::threads
