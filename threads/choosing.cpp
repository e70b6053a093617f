// The canonical schedule runs a thread until it blocks, finishes or is tired, and then the next by index, going round.
// A thread that ends the process first lets the others run for a while, since they would otherwise never be seen.

#include "threads/choosing.h"

#include <algorithm>

#include "threads/scheduler.h"
#include "threads/sites.h"
#include "threads/strategies/strategy.h"

namespace hopacsota::threads {
namespace {

constexpr std::uint64_t longest_linger = 200'000;
/// A switch takes microseconds, so a long run stops its strategy early.
constexpr std::uint64_t most_preemptions = 100'000;

std::uint64_t linger_until = never;

bool is_exiting(const Thread* thread) { return thread->operation == Operation::exit; }

Thread& usual_after(Thread& current, bool is_tired, std::span<Thread* const> runnable) {
  if (is_exiting(&current) && linger_until == never) linger_until = steps_so_far() + longest_linger;
  const auto lingers = [](const Thread* thread) { return is_exiting(thread) && steps_so_far() < linger_until; };
  if (current.state == Thread::State::runnable && !is_tired && !lingers(&current)) return current;
  const std::size_t after = std::ranges::upper_bound(runnable, current.index, {}, &Thread::index) - runnable.begin();
  for (std::size_t offset = 0; offset < runnable.size(); ++offset) {
    if (Thread* thread = runnable[(after + offset) % runnable.size()]; !lingers(thread)) return *thread;
  }
  return *runnable[0];
}

Thread& follow_departures(const Choice& choice) {
  const Departure* departure = departure_of(choice.current);
  if (departure == nullptr) return choice.usual;
  const auto found = std::ranges::find(choice.runnable, departure->next, &Thread::index);
  Thread* next = found != choice.runnable.end() ? *found : choice.next_to_wake;
  if (next == nullptr || next->index != departure->next) return choice.usual;
  ++block().summary.departures_taken;
  return *next;
}

Thread& by_strategy(const Choice& choice) {
  const Request& request = block().request;
  if (request.strategy == Strategy::depart) return follow_departures(choice);
  // The canonical schedule is fair, and has half of the steps to itself. So no strategy can cause a livelock.
  if (choice.steps > request.most_steps / 2 || block().summary.preemptions > most_preemptions) return choice.usual;
  switch (request.strategy) {
    case Strategy::walk: return choose_by_walk(choice);
    case Strategy::pct: return choose_by_pct(choice);
    case Strategy::pos: return choose_by_pos(choice);
    case Strategy::hold: return choose_by_holding(choice);
    default: return choice.usual;
  }
}

/// An early exit cuts the other threads short, so only one seed in four may take it.
bool may_exit_early() { return block().request.strategy == Strategy::depart || block().request.seed % 4 == 3; }

void note(const Choice& choice, const Thread& chosen) {
  Block& shared = block();
  const Thread& current = choice.current;
  const bool is_forced = current.state != Thread::State::runnable;
  const auto add_turn = [&](const Thread& next, Turn::Sort sort) {
    shared.turns.add({{current.index, next.index, current.steps},
                      choice.steps,
                      current.site != nullptr ? current.site->site : 0,
                      current.operation,
                      sort,
                      is_forced});
  };
  if (choice.runnable.size() > 1) ++shared.summary.decisions;
  if (&chosen != &current) {
    shared.summary.preemptions += !is_forced && !choice.is_tired ? 1 : 0;
    shared.summary.schedule = scramble(scramble(shared.summary.schedule + current.steps) + chosen.index);
  }
  if (!shared.request.is_detailed) return;
  if (&chosen != &choice.usual) {
    add_turn(chosen, Turn::Sort::departure);
    if (shared.departure_frames.size < decltype(shared.departure_frames)::capacity)
      shared.departure_frames.add(capture_frames());
  } else if (&chosen != &current) {
    add_turn(chosen, Turn::Sort::usual);
  }
  for (const Thread* other : choice.runnable) {
    if (shared.request.lists_options && other != &chosen) add_turn(*other, Turn::Sort::option);
  }
}

}  // namespace

Thread& choose(Thread& current, bool is_tired, std::span<Thread* const> runnable, Thread* next_to_wake) {
  Thread& usual = usual_after(current, is_tired, runnable);
  const Choice choice{current, is_tired, runnable, usual, next_to_wake, steps_so_far(), now()};
  Choice offered = choice;
  if (linger_until != never && !is_exiting(&usual) && !may_exit_early()) {
    static Thread** const staying = allocate_array<Thread*>(most_threads);
    offered.runnable = {staying, std::ranges::remove_copy_if(runnable, staying, is_exiting).out};
  }
  Thread& chosen = by_strategy(offered);
  note(choice, chosen);
  return chosen;
}

}  // namespace hopacsota::threads
