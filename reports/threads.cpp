#include "reports/threads.h"

#include <fmt/core.h>

#include <set>

#include "reports/format/prose.h"
#include "reports/format/trace_writer.h"
#include "reports/gate.h"

namespace hopacsota::reports {
namespace {

using sim::ThreadsResult;

std::string_view cause_of(const sim::ThreadFailure& failure) {
  return sim::thread_fault_names.at(static_cast<std::size_t>(failure.cause));
}

sim::Failure as_gate_failure(const sim::ThreadFailure& failure) {
  return {.policy = failure.schedule,
          .attempt = failure.run,
          .detail = failure.detail,
          .reproduce = failure.reproduce,
          .summary = fmt::format("{} under {} (run {})", cause_of(failure), failure.schedule, grouped(failure.run))};
}

std::string handover_text(const sim::Handover& handover) {
  const std::string place = handover.place.empty() ? "" : " at " + handover.place;
  if (handover.operation == "finish")
    return fmt::format("thread {} finishes, and thread {} runs", handover.thread, handover.next);
  if (handover.is_forced)
    return fmt::format("thread {} blocks in its {}{}, and thread {} runs", handover.thread, handover.operation, place,
                       handover.next);
  if (handover.thread == handover.next)
    return fmt::format("thread {} goes straight on with its {}{}", handover.thread, handover.operation, place);
  return fmt::format("thread {} stops before its {}{}, and thread {} runs", handover.thread, handover.operation, place,
                     handover.next);
}

std::string shrunk_text(const sim::ThreadExplanation& explanation, const sim::Story& story) {
  if (story.departures.empty()) return "The canonical schedule fails too, with no departure.\n\n";
  std::string text = fmt::format(
      "It takes {} from the canonical schedule{} ({}):\n", counted(story.departures.size(), "departure"),
      explanation.is_fewest ? ", and no fewer will do" : "; fewer may do", counted(explanation.tries, "run"));
  std::size_t number = 0;
  for (const sim::Handover& departure : story.departures)
    text += fmt::format("  {}. {}\n", ++number, printable(handover_text(departure)));
  return text +
         indented(
             fmt::format("and then:\n{}to repeat it:\n  {}\n", indented(story.detail, "  "), explanation.reproduce),
             "  ") +
         '\n';
}

std::string verdict_line(const ThreadsResult& result) {
  const sim::GateResult& gate = result.gate;
  std::string text = result.passed() ? "passed: " : result.failures.empty() ? "UNCHECKED: " : "FAILED: ";
  if (!result.failures.empty()) text += counted(result.failures.size(), "failure") + " in ";
  text += counted(gate.total().runs, "run");
  if (gate.shard.count > 1) text += fmt::format(", shard {}/{}", gate.shard.number, gate.shard.count);
  if (!result.unchecked.empty()) text += "; " + printable(result.unchecked);
  return text + fmt::format(" (commit {})\n", gate.commit);
}

Json handover_json(const sim::Handover& handover) {
  return {{"thread", handover.thread},
          {"operation", handover.operation},
          {"place", handover.place},
          {"next", handover.next}};
}

}  // namespace

std::string threads_text(const ThreadsResult& result) {
  constexpr std::size_t most_shown = 10;
  std::string text;
  for (std::size_t index = 0; index < std::min(result.failures.size(), most_shown); ++index) {
    const sim::Failure failure = as_gate_failure(result.failures[index]);
    text += fmt::format("FAIL {}: {}\n{}\n", printable(result.gate.programs[0].name), failure.summary,
                        indented(particulars(failure), "  "));
  }
  if (result.failures.size() > most_shown)
    text += fmt::format("and {} more, which --json lists\n\n", grouped(result.failures.size() - most_shown));
  if (result.explanation) text += shrunk_text(*result.explanation, result.story);
  if (result.passed() && result.exit_code != 0 && !result.is_exit_code_given)
    text += fmt::format("warning: every run exited with {}; if that is a failure, give --expect-exit 0\n",
                        result.exit_code);
  if (result.gate.ending == sim::GateResult::Ending::out_of_time)
    text += "the time budget is spent; these are the results so far\n";
  text += result.is_instrumented
              ? "depth: calls, atomics and shared memory\n"
              : "depth: calls only; to switch at atomics and shared memory too, build with -fsanitize=thread\n";
  text += fmt::format("coverage: {}, {}, {}; {} made twice\n", counted(result.threads, "thread"),
                      counted(result.gate.distinct_schedules(), "distinct schedule"),
                      counted(result.gate.total().coverage.preemptions, "preemption"),
                      counted(result.gate.total().repeats, "run"));
  return text + verdict_line(result);
}

std::string threads_json(const ThreadsResult& result) {
  Json failures = Json::array();
  for (const sim::ThreadFailure& failure : result.failures) {
    failures.push_back({{"cause", cause_of(failure)},
                        {"schedule", failure.schedule},
                        {"run", failure.run},
                        {"detail", failure.detail},
                        {"reproduce", failure.reproduce}});
  }
  const sim::GateResult& gate = result.gate;
  Json json = {{"format", "hopacsota-threads"},
               {"version", 1},
               {"commit", gate.commit},
               {"command", gate.programs[0].entry},
               {"passed", result.passed()},
               {"runs", gate.total().runs},
               {"runs_made_twice", gate.total().repeats},
               {"seconds", gate.total().seconds},
               {"shard", {{"number", gate.shard.number}, {"count", gate.shard.count}}},
               {"depth", result.is_instrumented ? "memory" : "calls"},
               {"cores", result.cores},
               {"threads", result.threads},
               {"distinct_schedules", gate.distinct_schedules()},
               {"failures", std::move(failures)}};
  if (!result.unchecked.empty()) json["unchecked"] = result.unchecked;
  if (const auto& explanation = result.explanation) {
    Json departures = Json::array();
    for (const sim::Handover& departure : result.story.departures) departures.push_back(handover_json(departure));
    json["shrunk"] = {{"schedule", explanation->schedule},
                      {"departures", std::move(departures)},
                      {"fewest", explanation->is_fewest},
                      {"runs", explanation->tries},
                      {"reproduce", explanation->reproduce}};
  }
  return json_text(json);
}

std::string threads_junit(const ThreadsResult& result) {
  sim::GateResult gate = result.gate;
  std::vector<sim::Failure>& failures = gate.programs[0].failures = {};
  for (const sim::ThreadFailure& failure : result.failures) failures.push_back(as_gate_failure(failure));
  if (!result.unchecked.empty()) failures.push_back({.policy = {}, .detail = {}, .summary = result.unchecked});
  return gate_junit(gate, "threads");
}

std::string threads_trace(const ThreadsResult& result) {
  TraceWriter trace(true);
  trace.name("process_name", 1, result.gate.programs[0].entry);
  std::set<std::uint32_t> named;
  std::uint32_t running = 0;
  std::uint64_t since = 0;
  const auto add_turn = [&](std::string_view name, std::uint64_t until, Json details) {
    if (named.insert(running).second) trace.name("thread_name", running + 1, fmt::format("thread {}", running));
    trace.slice(running + 1, name, "turn", std::exchange(since, until), until, std::move(details));
  };
  for (const sim::Handover& handover : result.story.switches) {
    add_turn("up to " + handover.operation, handover.steps, handover_json(handover));
    running = handover.next;
  }
  add_turn("to the end", result.story.steps, Json::object());
  return trace.text();
}

}  // namespace hopacsota::reports
