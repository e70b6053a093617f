#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "reports/explanation.h"
#include "reports/format/prose.h"
#include "reports/format/settings.h"
#include "sched/queries/context.h"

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

std::string without_folders(const std::string& position) { return position.substr(position.rfind('/') + 1); }

std::string phrase_of(const Timeline& timeline, Timeline::Action action, bool is_brief) {
  if (is_brief) action.site = without_folders(action.site);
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

std::string deeds_of(const Timeline& timeline, const Timeline::Turn& turn, bool is_brief) {
  std::vector<std::string> phrases;
  for (std::size_t index = 0; index < turn.actions.size(); ++index) {
    const Timeline::Action& action = turn.actions[index];
    const Timeline::Action* next = index + 1 < turn.actions.size() ? &turn.actions[index + 1] : nullptr;
    // A claim or a wait implies the look-up before it.
    if (action.operation == Operation::refer && next != nullptr &&
        (next->operation == Operation::insert || next->operation == Operation::wait)) {
      continue;
    }
    std::string phrase = phrase_of(timeline, action, is_brief);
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

/// Breaks the cells of the last three columns, so that the table fits the page.
Table fitted(const Table& wide) {
  constexpr std::size_t widest_name = 27;
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths;
  std::size_t left = page_width;
  for (std::size_t column = 0; column + 1 < wide.columns.size(); ++column) {
    std::size_t width = wide.columns[column].title.size();
    for (const std::vector<std::string>& row : wide.rows)
      width = std::max(width, display_width(printable(row[column])));
    left -= widths.emplace_back(std::min(width, widest_name)) + gap;
  }
  widths.push_back(left);
  Table table{wide.columns};
  for (const std::vector<std::string>& row : wide.rows) {
    const std::size_t first = table.rows.size();
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::size_t line = first;
      for (std::string& piece : broken(printable(row[column]), widths[column])) {
        if (line == table.rows.size()) table.rows.emplace_back(row.size());
        table.rows[line++][column] = std::move(piece);
      }
    }
  }
  return table;
}

/// The turns that are shown are the first ones, or those around the marked ones.
std::string turns_text(const Timeline& timeline, std::size_t most_turns, const std::set<std::size_t>& marked = {}) {
  constexpr std::size_t longest_reach = 2;
  const std::size_t reach = std::clamp<std::size_t>(most_turns / (2 * marked.size() + 1), 1, longest_reach);
  const auto is_shown = [&](std::size_t turn) {
    if (marked.empty() || timeline.turns.size() <= most_turns) return turn < most_turns;
    const auto near = marked.lower_bound(turn - std::min(turn, reach));
    return near != marked.end() && *near <= turn + reach;
  };
  Table table{{{"turn", Align::right}, {"worker", Align::right}, {"body"}, {"source"}, {"what it does"}}};
  for (std::size_t index = 0; index < timeline.turns.size() && table.rows.size() < most_turns; ++index) {
    if (!is_shown(index)) continue;
    const Timeline::Turn& turn = timeline.turns[index];
    table.rows.push_back({fmt::format("{}{}", marked.contains(index) ? "> " : "", index + 1),
                          std::to_string(turn.worker), name_of(timeline, turn.body),
                          without_folders(timeline.bodies[turn.body].description.position),
                          deeds_of(timeline, turn, true)});
  }
  std::string text = terminal_text(fitted(table));
  if (const std::size_t hidden = timeline.turns.size() - table.rows.size(); hidden > 0) {
    text += fmt::format("({} not shown)\n", counted(hidden, "more turn"));
  }
  if (!timeline.restart.empty()) text += fmt::format("The build then restarts under inline: {}.\n", timeline.restart);
  return text;
}

std::string full_name_of(const Timeline& timeline, std::size_t body) {
  const std::string& position = timeline.bodies[body].description.position;
  return fmt::format("{}{}", sched::with_kind(timeline.bodies[body].kind, name_of(timeline, body)),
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

std::string author_text(const sim::Explanation& explanation) {
  if (!explanation.author) return {};
  const sim::Author& author = *explanation.author;
  const std::string text = fmt::format(
      "{} {}{}", explanation.status == "ok" ? "The first line that differs comes from" : "The build stops in",
      sched::with_kind(author.kind, author.name), at(author.position));
  return text +
         (author.caller.empty() ? "\n" : fmt::format("\n  first called by {}{}\n", author.caller, at(author.call)));
}

std::string schedule_text(const sim::Explanation& explanation, std::size_t most_turns) {
  return fmt::format("\nThe schedule of {}, in {}:\n\n{}", explanation.policy,
                     counted(explanation.timeline.turns.size(), "turn"), turns_text(explanation.timeline, most_turns));
}

std::string culprit_text(const sim::Explanation& explanation, std::size_t most_turns) {
  const sim::Culprit& culprit = explanation.culprit.value();
  std::string text = fmt::format("\nShrunk in {} to {} from canonical order", counted(culprit.tries, "build"),
                                 counted(culprit.departures.size(), "departure"));
  if (culprit.departures.empty()) {
    text += ": the fault shows even when the body under the merge always runs first.\n";
  } else if (explanation.is_cut_short) {
    text += ", when the time ran out or Ctrl-C came; a longer --time-budget may find fewer:\n";
  } else {
    text += culprit.is_fewest ? ", the fewest that differ so:\n" : "; there may be a schedule with fewer:\n";
  }
  constexpr std::size_t most_departures = 10;
  std::set<std::size_t> marked;
  for (const sim::Culprit::Departure& departure : culprit.departures) {
    if (marked.size() == std::min(most_turns, most_departures)) break;
    text += indented(departure_text(culprit.timeline, departure), "  ");
    marked.insert(departure.turn);
  }
  if (marked.size() < culprit.departures.size())
    text += fmt::format("  and {} more\n", culprit.departures.size() - marked.size());
  if (culprit.outcome.status == sim::internal_error && culprit.outcome.diagnostics != explanation.outcome.diagnostics)
    text += "It ends so:\n" + sim::excerpt(culprit.outcome.diagnostics, "  ", most_departures);
  if (!marked.empty()) text += '\n' + turns_text(culprit.timeline, most_turns, marked);
  return text + fmt::format("\nThe shrunk schedule is the policy {}\n", culprit.policy);
}

std::string findings_of(const sim::Explanation& explanation, std::size_t most_turns) {
  if (explanation.difference.empty()) {
    return fmt::format("The outcome under {} is that of inline (status {}).\n{}", explanation.policy,
                       explanation.status, schedule_text(explanation, most_turns));
  }
  const std::string difference = indented(explanation.difference, "  ");
  if (!explanation.oracle_repeats) return "Two runs under inline differ, so no schedule is to blame:\n" + difference;
  const std::string text =
      fmt::format("The outcome under {} differs from inline{}.\n{}\n{}", explanation.policy,
                  explanation.needs_second_run ? ", but only after an earlier build in the same process" : "",
                  author_text(explanation), difference);
  if (explanation.culprit) return text + culprit_text(explanation, most_turns);
  return text +
         (explanation.is_cut_short
              ? "\nThe time ran out, or Ctrl-C came, before a simulated schedule was found to differ so.\n"
              : "\nNo simulated schedule was found to differ so. Look for a data race.\n") +
         schedule_text(explanation, most_turns);
}

}  // namespace

std::string describe_turn(const Timeline& timeline, const Timeline::Turn& turn) {
  return deeds_of(timeline, turn, false);
}

std::string explanation_text(const sim::Explanation& explanation, std::size_t most_turns) {
  const std::string settings = settings_text(std::span(&explanation, 1));
  return wrapped(findings_of(explanation, most_turns) + (settings.empty() ? "" : "Settings: " + settings + '\n'));
}

std::string wrapped_command(std::string_view command) {
  std::string text = "  ";
  std::size_t line = 0;
  bool is_quoted = false;
  for (std::size_t start = 0, end = 0; end <= command.size(); ++end) {
    if (end < command.size() && command[end] == '\\' && !is_quoted) {
      ++end;
    } else if (end < command.size() && command[end] == '\'') {
      is_quoted = !is_quoted;
    } else if (end == command.size() || (!is_quoted && command.substr(end).starts_with(" --"))) {
      const std::string_view part = command.substr(start, end - start);
      if (start > 0 && display_width(text.substr(line)) + display_width(part) + 2 > page_width) {
        line = text.append(" \\\n").size();
        text += "   ";
      }
      text += part;
      start = end;
    }
  }
  return text + '\n';
}

}  // namespace hopacsota::reports
