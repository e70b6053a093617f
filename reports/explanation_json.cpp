#include <fmt/core.h>

#include <set>

#include "reports/explanation.h"
#include "reports/format/settings.h"
#include "reports/format/trace_writer.h"

namespace hopacsota::reports {
namespace {

using sim::Timeline;

Json body_json(const Timeline& timeline, std::size_t index) {
  const Timeline::Body& body = timeline.bodies[index];
  return {
      {"number", index}, {"kind", body.kind}, {"name", body.description.name}, {"position", body.description.position}};
}

Json turns_json(const Timeline& timeline) {
  Json turns = Json::array();
  for (const Timeline::Turn& turn : timeline.turns) {
    turns.push_back({{"phase", timeline.phases[turn.phase].name},
                     {"worker", turn.worker},
                     {"body", body_json(timeline, turn.body)},
                     {"does", describe_turn(timeline, turn)}});
  }
  return turns;
}

Json culprit_json(const sim::Culprit& culprit) {
  Json departures = Json::array();
  for (const auto& [turn, passed_over] : culprit.departures) {
    departures.push_back({{"turn", turn + 1},
                          {"runs", body_json(culprit.timeline, culprit.timeline.turns[turn].body)},
                          {"instead_of", body_json(culprit.timeline, passed_over)}});
  }
  return {{"policy", culprit.policy}, {"departures", departures},         {"fewest", culprit.is_fewest},
          {"builds", culprit.tries},  {"difference", culprit.difference}, {"turns", turns_json(culprit.timeline)}};
}

Json author_json(const sim::Author& author) {
  return {{"kind", author.kind},
          {"name", author.name},
          {"position", author.position},
          {"caller", author.caller},
          {"call", author.call}};
}

}  // namespace

std::string explanation_json(const sim::Explanation& explanation, std::string_view commit) {
  return json_text({{"format", "hopacsota-explain"},
                    {"version", 1},
                    {"commit", commit},
                    {"policy", explanation.policy},
                    {"settings", settings_json(explanation.settings)},
                    {"status", explanation.status},
                    {"inline_repeats", explanation.oracle_repeats},
                    {"differs", !explanation.difference.empty()},
                    {"difference", explanation.difference},
                    {"body", explanation.author ? author_json(*explanation.author) : Json()},
                    {"cut_short", explanation.is_cut_short},
                    {"shrunk", explanation.culprit ? culprit_json(*explanation.culprit) : Json()},
                    {"turns", turns_json(explanation.timeline)}});
}

std::string timeline_trace(const Timeline& timeline, std::string_view policy) {
  constexpr std::size_t phase_track = 1;
  constexpr std::size_t first_worker_track = 2;
  TraceWriter trace(timeline.is_simulated);
  trace.name("process_name", phase_track, fmt::format("hopacsota under {}", policy));
  trace.name("thread_name", phase_track, "phases");
  for (const Timeline::Phase& phase : timeline.phases)
    trace.slice(phase_track, phase.name, "phase", phase.time.begin, phase.time.end, Json::object());
  std::set<std::uint32_t> workers;
  for (const Timeline::Turn& turn : timeline.turns) {
    const std::size_t track = first_worker_track + turn.worker;
    if (workers.insert(turn.worker).second) trace.name("thread_name", track, fmt::format("worker {}", turn.worker));
    const Timeline::Body& body = timeline.bodies[turn.body];
    trace.slice(track, body.description.name, body.kind, turn.time.begin, turn.time.end,
                {{"body", turn.body}, {"source", body.description.position}, {"does", describe_turn(timeline, turn)}});
  }
  return trace.text();
}

}  // namespace hopacsota::reports
