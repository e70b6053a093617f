#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "reports/explanation.h"
#include "reports/format/prose.h"

namespace hopacsota::reports {
namespace {

using sched::Leave;
using sched::Operation;
using sim::Timeline;

/// Many bodies can have one name, so each has its number.
std::string name_of(const Timeline& timeline, std::size_t body) {
  return fmt::format("{}#{}", timeline.bodies[body].description.name, body);
}

std::string at(const std::string& position) { return position.empty() ? "" : " at " + position; }

std::string phrase_of(const Timeline& timeline, const Timeline::Action& action) {
  const std::string other = action.other ? name_of(timeline, *action.other) : "";
  switch (action.operation) {
    case Operation::start: return "starts";
    case Operation::refer: return "looks up a key" + at(action.site);
    case Operation::insert: return (action.other ? "claims " + other : "finds its key claimed") + at(action.site);
    case Operation::emit: return "emits";
    case Operation::poll: return "polls";
    case Operation::wait: return (action.other ? "waits for " + other : "finds the answer there") + at(action.site);
    case Operation::go_on: return "goes on";
    case Operation::announce:
    case Operation::finish: break;
  }
  return {};
}

std::string intention_of(const Timeline::Action& action) {
  switch (action.operation) {
    case Operation::start: return "start";
    case Operation::refer: return "look up a key" + at(action.site);
    case Operation::insert: return "claim the key that it missed" + at(action.site);
    case Operation::emit: return "emit";
    case Operation::poll: return "poll";
    case Operation::wait: return "wait for the cell that it saw pending" + at(action.site);
    case Operation::go_on: return "go on";
    case Operation::announce: return "announce";
    case Operation::finish: break;
  }
  return "end";
}

std::string_view phrase_of(Leave leave) {
  switch (leave) {
    case Leave::called: return "runs it in place";
    case Leave::parked: return "parks";
    case Leave::yielded: return "gives way";
    case Leave::announced: return "announces";
    case Leave::filled: return "fills its cell";
    case Leave::failed: return "fails";
    case Leave::abandoned: break;
  }
  return "is abandoned";
}

/// The turns that are shown are the first ones, or those around the marked ones.
std::string turns_text(const Timeline& timeline, std::size_t most_turns, const std::set<std::size_t>& marked = {}) {
  const std::size_t reach = std::max<std::size_t>(most_turns / (2 * marked.size() + 1), 1);
  const auto is_shown = [&](std::size_t turn) {
    if (marked.empty() || timeline.turns.size() <= most_turns) return turn < most_turns;
    const auto near = marked.lower_bound(turn - std::min(turn, reach));
    return near != marked.end() && *near <= turn + reach;
  };
  Table table{{{"turn", Align::right}, {"phase"}, {"worker", Align::right}, {"body"}, {"source"}, {"what it does"}}};
  for (std::size_t index = 0; index < timeline.turns.size() && table.rows.size() < most_turns; ++index) {
    if (!is_shown(index)) continue;
    const Timeline::Turn& turn = timeline.turns[index];
    table.rows.push_back({fmt::format("{}{}", marked.contains(index) ? "> " : "", index + 1),
                          timeline.phases[turn.phase].name, std::to_string(turn.worker), name_of(timeline, turn.body),
                          timeline.bodies[turn.body].description.position, describe_turn(timeline, turn)});
  }
  std::string text = terminal_text(table);
  if (const std::size_t hidden = timeline.turns.size() - table.rows.size(); hidden > 0) {
    text += fmt::format("({} not shown)\n", counted(hidden, "more turn"));
  }
  if (!timeline.restart.empty()) text += fmt::format("The build then restarts under inline: {}.\n", timeline.restart);
  return text;
}

std::string full_name_of(const Timeline& timeline, std::size_t body) {
  const std::string& position = timeline.bodies[body].description.position;
  return fmt::format("{} {}{}", timeline.bodies[body].kind, name_of(timeline, body),
                     position.empty() ? "" : " (" + position + ")");
}

std::string departure_text(const Timeline& timeline, const sim::Culprit::Departure& departure) {
  std::string waiting = "has not started";
  for (std::size_t index = 0; index < departure.turn; ++index) {
    const Timeline::Turn& turn = timeline.turns[index];
    if (turn.body == departure.passed_over)
      waiting = turn.next ? "is about to " + intention_of(*turn.next) : "could go on";
  }
  return fmt::format("turn {}: {} runs\n  instead of {}, which {}\n", departure.turn + 1,
                     full_name_of(timeline, timeline.turns[departure.turn].body),
                     full_name_of(timeline, departure.passed_over), waiting);
}

std::string culprit_text(const sim::Culprit& culprit, std::size_t most_turns) {
  std::string text = fmt::format("\nShrunk in {} to {} from canonical order", counted(culprit.tries, "build"),
                                 counted(culprit.departures.size(), "departure"));
  if (culprit.departures.empty()) {
    text += ": the fault shows even when the body under the merge always runs first.\n";
  } else {
    text += culprit.is_fewest ? ", the fewest that differ:\n" : "; there may be a schedule with fewer:\n";
  }
  std::set<std::size_t> marked;
  for (const sim::Culprit::Departure& departure : culprit.departures) {
    if (marked.size() < most_turns) text += indented(departure_text(culprit.timeline, departure), "  ");
    marked.insert(departure.turn);
  }
  return fmt::format("{}\n{}\n{}\nThe shrunk schedule is the policy {}\n", text,
                     turns_text(culprit.timeline, most_turns, marked), indented(culprit.difference, "  "),
                     culprit.policy);
}

}  // namespace

std::string describe_turn(const Timeline& timeline, const Timeline::Turn& turn) {
  std::vector<std::string> phrases;
  for (std::size_t index = 0; index < turn.actions.size(); ++index) {
    const Timeline::Action& action = turn.actions[index];
    const Timeline::Action* next = index + 1 < turn.actions.size() ? &turn.actions[index + 1] : nullptr;
    // A claim or a wait implies the look-up before it.
    if (action.operation == Operation::refer && next != nullptr &&
        (next->operation == Operation::insert || next->operation == Operation::wait)) {
      continue;
    }
    std::string phrase = phrase_of(timeline, action);
    if (!phrase.empty() && (phrases.empty() || phrases.back() != phrase)) phrases.push_back(std::move(phrase));
  }
  constexpr std::ptrdiff_t kept = 2;
  if (const std::ptrdiff_t hidden = std::ssize(phrases) - 2 * kept; hidden > 1) {
    phrases.erase(phrases.begin() + kept + 1, phrases.end() - kept);
    phrases[kept] = fmt::format("({} more)", hidden);
  }
  if (turn.leave) phrases.emplace_back(phrase_of(*turn.leave));
  return fmt::format("{}", fmt::join(phrases, ", "));
}

std::string explanation_text(const sim::Explanation& explanation, std::size_t most_turns) {
  const Timeline& timeline = explanation.timeline;
  std::string text = fmt::format("The schedule of {}, in {}:\n\n{}\n", explanation.policy,
                                 counted(timeline.turns.size(), "turn"), turns_text(timeline, most_turns));
  if (explanation.difference.empty()) {
    return text + fmt::format("The outcome is that of inline (status {}).\n", printable(explanation.status));
  }
  if (!explanation.oracle_repeats) {
    return text + "Two runs under inline differ, so no schedule is to blame:\n" +
           indented(explanation.difference, "  ");
  }
  text += fmt::format("The outcome differs from inline{}:\n{}",
                      explanation.needs_second_run ? ", but only after an earlier build in the same process" : "",
                      indented(explanation.difference, "  "));
  if (!explanation.culprit && explanation.was_cut_short) return text + "\nShrinking was cut short.\n";
  if (!explanation.culprit) return text + "\nNo simulated schedule was found to differ. Look for a data race.\n";
  return text + culprit_text(*explanation.culprit, most_turns);
}

}  // namespace hopacsota::reports
