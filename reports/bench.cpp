#include "reports/bench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reports/format/settings.h"

namespace hopacsota::reports {
namespace {

using sim::Comparison;
using sim::Ending;
using sim::Timing;

std::string_view spelling(Ending ending) {
  static constexpr std::array<std::string_view, 4> spellings = {"ok", "timeout", "failed", "wrong-output"};
  return spellings[static_cast<std::size_t>(ending)];
}

std::string time_text(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

void add_cells(const Timing& timing, bool has_memory, std::vector<std::string>& row) {
  const std::size_t end = row.size() + (has_memory ? 3 : 2);
  if (timing.ending == Ending::ok) {
    row.push_back(time_text(timing.minimum()));
    row.push_back(time_text(timing.median()));
    row.push_back(fmt::format("{:.0f} MB", static_cast<double>(timing.peak_bytes) / 1e6));
  } else {
    row.emplace_back(timing.seconds.empty() ? spelling(timing.ending) : fmt::format(">{} s", timing.minimum()));
  }
  row.resize(end);
}

void add_ratios(const Comparison& comparison, std::vector<std::string>& row) {
  const std::optional<double> ratio = comparison.ratio();
  if (!ratio) return;
  const bool is_less = comparison.baseline.ending == Ending::timed_out;
  const bool is_more = comparison.candidate.ending == Ending::timed_out;
  row.push_back(fmt::format("{}{:.3f}", is_less ? "<" : is_more ? ">" : "", *ratio));
  row.push_back(fmt::format("{}{:.2f}", is_less ? ">" : is_more ? "<" : "", 1 / *ratio));
}

Table table_of(const sim::Bench& bench) {
  Table table{{{"Program"}}};
  for (const std::string side : {"A", "B"}) {
    table.columns.push_back({side + " minimum", Align::right});
    table.columns.push_back({side + " median", Align::right});
    if (!bench.is_warm) table.columns.push_back({side + " memory", Align::right});
  }
  table.columns.push_back({"B/A", Align::right});
  table.columns.push_back({"Speedup", Align::right});
  for (const Comparison& comparison : bench.comparisons) {
    std::vector<std::string>& row = table.rows.emplace_back(1, comparison.name);
    add_cells(comparison.baseline, !bench.is_warm, row);
    add_cells(comparison.candidate, !bench.is_warm, row);
    add_ratios(comparison, row);
  }
  return table;
}

template <class Test>
std::vector<std::string> names_where(const sim::Bench& bench, Test test) {
  std::vector<std::string> names;
  for (const Comparison& comparison : bench.comparisons) {
    if (test(comparison)) names.push_back(comparison.name);
  }
  return names;
}

std::vector<std::string> losses(const sim::Bench& bench) {
  return names_where(bench, std::mem_fn(&Comparison::is_loss));
}

Json timing_json(const Timing& timing) {
  Json json = {{"status", spelling(timing.ending)}};
  if (timing.ending == Ending::ok) {
    json["minimum"] = timing.minimum();
    json["median"] = timing.median();
    json["seconds"] = timing.seconds;
    if (timing.peak_bytes > 0) json["peak_bytes"] = timing.peak_bytes;
  } else if (timing.ending == Ending::timed_out) {
    json["timeout"] = timing.minimum();
  } else {
    json["problem"] = timing.problem;
  }
  return json;
}

}  // namespace

Document document_of(const sim::Bench& bench) {
  Document document;
  const auto say = [&](std::string text) { document.emplace_back(Paragraph{std::move(text)}); };
  say(fmt::format(
      "A is {}, and B is {}. {} times of {}: {} a side, taking turns, after {} untimed. B/A is the "
      "median of the rounds' ratios.",
      bench.baseline, bench.candidate, bench.is_warm ? "Warm (all in one process)" : "Cold (each in a new process)",
      bench.phase.empty() ? "whole builds" : "the phase " + bench.phase, bench.rounds.timed, bench.rounds.warm_up));
  document.emplace_back(table_of(bench));
  for (const Comparison& comparison : bench.comparisons) {
    for (const auto& [side, timing] : {std::pair('A', &comparison.baseline), std::pair('B', &comparison.candidate)}) {
      if (timing->seconds.empty()) say(fmt::format("{}, {}: {}", comparison.name, side, timing->problem));
    }
  }
  if (bench.skipped > 0) say(fmt::format("Rows left out, because they expect an error: {}.", bench.skipped));
  const std::vector<std::string> lost = losses(bench);
  say(lost.empty() ? "Losses of B: none." : fmt::format("Losses of B: {}.", fmt::join(lost, "; ")));
  if (bench.most_ratio) {
    const auto failed = names_where(bench, [&](const Comparison& row) { return !row.passes(bench.most_ratio); });
    say(fmt::format("The gate, B/A at most {}, {}{}.", *bench.most_ratio, failed.empty() ? "passed" : "FAILED on ",
                    fmt::join(failed, "; ")));
  }
  say(fmt::format("Settings: {}.", settings_text(bench.comparisons)));
  say(fmt::format("Commit {}, on {}, by: {}", bench.commit, bench.machine, bench.command));
  return document;
}

std::string bench_json(const sim::Bench& bench) {
  Json programs = Json::array();
  for (const Comparison& comparison : bench.comparisons) {
    const std::optional<double> ratio = comparison.ratio();
    programs.push_back({{"name", comparison.name},
                        {"settings", settings_json(comparison.settings)},
                        {"baseline", timing_json(comparison.baseline)},
                        {"candidate", timing_json(comparison.candidate)},
                        {"ratio", ratio ? Json(*ratio) : Json()},
                        {"passed", comparison.passes(bench.most_ratio)}});
  }
  return json_text({{"commit", bench.commit},
                    {"machine", bench.machine},
                    {"command", bench.command},
                    {"baseline", bench.baseline},
                    {"candidate", bench.candidate},
                    {"mode", bench.is_warm ? "warm" : "cold"},
                    {"phase", bench.phase.empty() ? Json() : Json(bench.phase)},
                    {"max_ratio", bench.most_ratio ? Json(*bench.most_ratio) : Json()},
                    {"passed", bench.passes()},
                    {"programs", programs},
                    {"losses", losses(bench)},
                    {"skipped", bench.skipped}});
}

}  // namespace hopacsota::reports
