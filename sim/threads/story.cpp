#include "sim/threads/story.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/explore/difference.h"
#include "sim/threads/places.h"

namespace hopacsota::sim {
namespace {

std::string name_of(threads::Operation operation) {
  constexpr std::array names = {"start",  "create",  "join",  "lock",        "try-lock",     "unlock", "wait",
                                "signal", "barrier", "once",  "futex wait",  "futex wake",   "sleep",  "yield",
                                "return", "read",    "write", "atomic read", "atomic write", "finish", "exit"};
  return names.at(static_cast<std::size_t>(operation));
}

std::string at(const std::string& place) { return place.empty() ? "" : " at " + place; }

std::string stragglers_of(const Observation& run, const Places& places) {
  constexpr std::size_t most_shown = 20;
  std::string text;
  for (const threads::Straggler& one : run.stragglers) {
    const std::string place = at(places.of(one.frames));
    if (!one.is_blocked) {
      text += fmt::format("thread {} runs on{}\n", one.thread, place);
    } else if (one.waits_for == threads::no_thread) {
      text += fmt::format("thread {} is blocked in a {}{}\n", one.thread, name_of(one.operation), place);
    } else if (one.operation == threads::Operation::join) {
      text += fmt::format("thread {} waits{} for thread {} to finish\n", one.thread, place, one.waits_for);
    } else {
      const bool is_gone = std::ranges::count(run.stragglers, one.waits_for, &threads::Straggler::thread) == 0;
      text += fmt::format("thread {} waits{} for a mutex that thread {} {}\n", one.thread, place, one.waits_for,
                          is_gone ? "held when it finished" : "holds");
    }
  }
  return excerpt(text, "", most_shown);
}

std::string last_lines(std::string_view text) {
  constexpr int most_lines = 10;
  std::size_t start = text.size();
  for (int count = 0; count < most_lines && start > 1; ++count) start = text.rfind('\n', start - 2) + 1;
  return excerpt(text.substr(start > 1 ? start : 0), "| ", most_lines + 1);
}

std::string what_went_wrong(const Experiment& experiment, const Observation& run, const Places& places,
                            std::string_view name) {
  const std::optional<ThreadFault> fault = experiment.fault_in(run);
  if (fault == ThreadFault::deadlock) return stragglers_of(run, places);
  if (fault == ThreadFault::livelock) {
    return fmt::format("it had not ended after {} steps; if it is only long, raise --max-steps\n{}", run.steps,
                       stragglers_of(run, places));
  }
  if (fault != ThreadFault::crash) {
    const bool is_exit_odd = fault && (run.exit.code != 0 || experiment.canonical().exit.code != 0);
    return experiment.difference_in(run, name) + (is_exit_odd ? last_lines(run.output + run.errors) : "");
  }
  const threads::Summary& summary = run.summary;
  if (summary.crash_signal == 0)
    return fmt::format("it was killed: {}\n{}", strsignal(run.exit.signal), last_lines(run.errors));
  return fmt::format("thread {} crashed{}: {}\n{}", summary.crashed_thread, at(places.of(summary.crash)),
                     strsignal(summary.crash_signal), last_lines(run.errors));
}

}  // namespace

Story::Story(const Experiment& experiment, const Observation& run, std::string_view name) : steps(run.steps) {
  const Places places(run);
  detail = what_went_wrong(experiment, run, places, name);
  for (const threads::Turn& turn : run.turns) {
    const bool departs = turn.sort == threads::Turn::Sort::departure;
    const bool has_frames = departs && departures.size() < run.departure_frames.size();
    const std::span<const threads::Site> frames =
        has_frames ? std::span<const threads::Site>(run.departure_frames[departures.size()]) : std::span(&turn.site, 1);
    const Handover handover{turn.move.thread,
                            turn.move.next,
                            turn.steps,
                            name_of(turn.operation),
                            turn.operation >= threads::Operation::finish ? "" : places.of(frames),
                            turn.is_forced};
    if (departs) departures.push_back(handover);
    if (handover.thread != handover.next) switches.push_back(handover);
  }
}

}  // namespace hopacsota::sim
