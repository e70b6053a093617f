#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/charts.h"
#include "reports/format/prose.h"
#include "reports/format/settings.h"
#include "reports/study.h"

namespace hopacsota::reports {
namespace {

using sim::Study;

Table::Column left(std::string title) { return {std::move(title), Align::left}; }
Table::Column right(std::string title) { return {std::move(title), Align::right}; }

std::string ratio(double value) { return fmt::format("{:.2f}", value); }

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string with_unit(sim::Cost cost, const std::string& unit) {
  return cost_text(cost, unit) + (unit == sim::time_unit ? "" : " " + unit);
}

std::string advice_text(const sim::Advice& advice) {
  return advice.text + (advice.is_simulated_only ? " (simulated only)" : "");
}

/// `-12.5%`, or nothing if it is the same.
std::string change(sim::Cost before, sim::Cost after) {
  if (before == after) return {};
  return (after < before ? "-" : "+") + percent(std::max(before, after) - std::min(before, after), before);
}

/// The costliest few, in their order.
std::vector<const sim::Share*> largest_of(const std::vector<sim::Share>& shares, std::size_t most) {
  std::vector<const sim::Share*> largest;
  largest.reserve(shares.size());
  for (const sim::Share& share : shares) largest.push_back(&share);
  std::ranges::stable_sort(largest, std::greater(), &sim::Share::cost);
  largest.resize(std::min(largest.size(), most));
  std::ranges::sort(largest);
  return largest;
}

void say_settings(std::span<const Study> studies, Document& document) {
  if (const std::string text = settings_text(studies); !text.empty())
    document.emplace_back(Paragraph{"Settings: " + text + '.'});
}

void compare_variations(std::span<const Study> studies, int level, Document& document) {
  Table table;
  for (const Study& study : studies) {
    for (const sim::Variation& variation : study.variations) {
      table.columns = {left("Priority"), right("Cutoff")};
      std::vector<std::string> row = {spelling(variation.priority), cost_text(variation.cutoff, study.unit)};
      for (const sim::Prediction& schedule : variation.schedules) {
        table.columns.push_back(right("On " + grouped(schedule.workers)));
        row.push_back(ratio(schedule.speedup));
      }
      if (studies.size() > 1) {
        table.columns.insert(table.columns.begin(), left("Program"));
        row.insert(row.begin(), study.name);
      }
      table.rows.push_back(std::move(row));
    }
  }
  if (table.rows.empty()) return;
  document.emplace_back(Heading{level, "Simulated speedup by priority and cutoff"});
  document.emplace_back(std::move(table));
}

/// Eight heights, on a logarithmic scale so that a long narrow tail shows beside a wide burst.
std::string sparkline(const std::vector<double>& widths) {
  static constexpr std::array<std::string_view, 8> bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double top = std::log(std::max(2.0, std::ranges::max(widths)));
  std::string text;
  for (const double width : widths) text += bars[std::lround(std::log(std::max(1.0, width)) / top * (bars.size() - 1))];
  return text;
}

/// Writes one study in full.
class Details {
 public:
  Details(const Study& study, const StudyLayout& layout, Document& document)
      : study_(study), has_charts_(layout.has_charts), level_(layout.is_list ? 2 : 1), document_(document) {}

  void write() {
    document_.emplace_back(Heading{level_, study_.name});
    if (study_.status != "ok") {
      say(fmt::format("It does not build: {}.", study_.status));
      return say_settings({&study_, 1}, document_);
    }
    say(fmt::format("{}. Work W: {}. Span S: {}. Parallelism W/S: {}.", counted(study_.bodies, "body", "bodies"),
                    with_unit(study_.work, study_.unit), with_unit(study_.span, study_.unit),
                    ratio(study_.parallelism())));
    say_settings({&study_, 1}, document_);
    if (study_.stages.size() > 1) stages();
    kinds();
    schedules();
    compare_variations({&study_, 1}, level_ + 1, document_);
    if (!study_.measurements.empty()) measurements();
    if (has_charts_ && !study_.timeline.entries.empty()) timeline();
    for (std::size_t index = 0; index < study_.chains.size(); ++index) chain(index);
    bodies();
    if (!study_.frontier.empty()) frontier();
  }

 private:
  void section(std::string title) { document_.emplace_back(Heading{level_ + 1, std::move(title)}); }
  void say(std::string text) { document_.emplace_back(Paragraph{std::move(text)}); }
  std::string cost(sim::Cost cost) const { return cost_text(cost, study_.unit); }

  void stages() {
    Table table{{left("Stage"), right("Work"), right("Span"), right("W/S")}};
    for (const sim::StageTotals& stage : study_.stages) {
      table.rows.push_back({stage.name, cost(stage.work), cost(stage.span), ratio(stage.parallelism())});
    }
    document_.emplace_back(std::move(table));
  }

  void kinds() {
    Table table{{left("Kind"), right("Bodies"), right("Work"), right("Of the work"), right("Span"),
                 right("Of the span"), right("References"), right("That wait")}};
    std::size_t references = 0;
    std::size_t waits = 0;
    for (const sim::Share& kind : study_.kinds) {
      references += kind.references;
      waits += kind.waits;
      table.rows.push_back({kind.origin.kind, grouped(kind.bodies), cost(kind.cost), percent(kind.cost, study_.work),
                            cost(kind.span), percent(kind.span, study_.span), grouped(kind.references),
                            percent(kind.waits, kind.references)});
    }
    if (study_.kinds.size() > 1) document_.emplace_back(std::move(table));
    if (references == 0) return;
    say(fmt::format("References that wait for the end of a body: {} of {} ({}).", grouped(waits), grouped(references),
                    percent(waits, references)));
  }

  void schedules() {
    std::string model = spelling(study_.priority) + " order";
    if (study_.fork_cost > 0) model += ", a fork costs " + with_unit(study_.fork_cost, study_.unit);
    if (study_.cutoff > 0) model += ", bodies under " + with_unit(study_.cutoff, study_.unit) + " run in place";
    section(fmt::format("Simulated speedup ({})", model));
    if (has_charts_) document_.emplace_back(speedup_chart(study_));
    Table table{{right("Workers"), right("Makespan"), right("Speedup"), right("Lower bound"), right("Upper bound")}};
    for (const sim::Prediction& schedule : study_.schedules) {
      table.rows.push_back({grouped(schedule.workers), cost(schedule.makespan), ratio(schedule.speedup),
                            ratio(schedule.least_speedup), ratio(schedule.most_speedup)});
    }
    document_.emplace_back(std::move(table));
    if (study_.fork_cost > 0 || study_.cutoff > 0) say("The bounds are those of a machine where every fork is free.");
  }

  void measurements() {
    section("Measured speedup, on this machine's cores");
    Table table{
        {right("Workers"), left("Stage"), right("Time"), right("Predicted"), right("Measured"), right("Error")}};
    for (const sim::Measurement& row : study_.measurements) {
      table.rows.push_back({grouped(row.workers), row.stage.empty() ? "whole build" : row.stage,
                            fmt::format("{:.2f} ms", row.milliseconds), ratio(row.predicted), ratio(row.measured),
                            fmt::format("{:+.1f}%", 100 * row.error())});
    }
    document_.emplace_back(std::move(table));
  }

  void chain(std::size_t index) {
    const sim::Chain& chain = study_.chains[index];
    if (chain.links.empty()) return;
    section(index == 0 ? "Critical chain"
                       : fmt::format("Critical chain {}, once the one before is shortened", index + 1));
    say(fmt::format("It takes {}, through {}.", with_unit(chain.span, study_.unit),
                    counted(chain.bodies, "body", "bodies")));
    Table links{{right("Of the span"), right("Cost"), right("Bodies"), left("Kind"), left("Name"), left("Position")}};
    constexpr std::size_t most_links = 8;
    for (const sim::Share* link : largest_of(chain.links, most_links)) {
      links.rows.push_back({percent(link->cost, chain.span), cost(link->cost), grouped(link->bodies), link->origin.kind,
                            link->origin.name, link->origin.position});
    }
    document_.emplace_back(std::move(links));
    if (!chain.advice.empty()) advice(chain);
  }

  void advice(const sim::Chain& chain) {
    Table table{{right("New span"), right("Change"), right("New W/S"),
                 right(fmt::format("Speedup on {}", study_.most_workers())), left("What would help"), left("Name"),
                 left("Position")}};
    for (const sim::Advice& item : chain.advice) {
      table.rows.push_back({cost(item.span), change(chain.span, item.span), ratio(sim::speedup(item.work, item.span)),
                            ratio(item.speedup), advice_text(item), item.origin.name, item.origin.position});
    }
    document_.emplace_back(std::move(table));
    for (const sim::Advice& item : chain.advice) {
      if (!item.spelling.empty()) say(fmt::format("To {}: {}.", item.text, item.spelling));
      if (item.work == study_.work) continue;
      say(fmt::format("If you {}, the work itself {} to {} ({}). The speedup is against the work as it is now.",
                      item.text, item.work < study_.work ? "shrinks" : "grows", with_unit(item.work, study_.unit),
                      change(study_.work, item.work)));
    }
    if (&chain == study_.chains.data() && study_.parallelism() > static_cast<double>(study_.most_workers()))
      say(fmt::format("W/S is already above {}, so a shorter span pays mostly on more workers.",
                      study_.most_workers()));
  }

  void timeline() {
    section(fmt::format("Simulated timeline on {}", counted(study_.timeline.workers, "worker")));
    document_.emplace_back(timeline_chart(study_));
  }

  void bodies() {
    section("Heaviest bodies, summed by their place in the source");
    Table heaviest{{right("Of the work"), right("Cost"), right("Bodies"), right("Largest"), left("Kind"), left("Name"),
                    left("Position")}};
    constexpr std::size_t most_heaviest = 10;
    for (const sim::Share& share : std::span(study_.heaviest).first(std::min(study_.heaviest.size(), most_heaviest))) {
      heaviest.rows.push_back({percent(share.cost, study_.work), cost(share.cost), grouped(share.bodies),
                               cost(share.largest), share.origin.kind, share.origin.name, share.origin.position});
    }
    document_.emplace_back(std::move(heaviest));
    say(fmt::format("Leaves, which refer to no other body, are {} of the bodies and {} of the work.",
                    percent(study_.leaves.bodies, study_.bodies), percent(study_.leaves.cost, study_.work)));
  }

  void frontier() {
    section("Frontier: the bodies that can run, from the start of the span to its end");
    if (has_charts_) {
      document_.emplace_back(frontier_chart(study_));
    } else {
      say(fmt::format("{} (logarithmic; at most {:.1f})", sparkline(study_.frontier),
                      std::ranges::max(study_.frontier)));
    }
  }

  const Study& study_;
  bool has_charts_;
  int level_;
  Document& document_;
};

std::vector<std::string> summary_row(const Study& study, std::size_t speedups) {
  if (study.status != "ok") {
    std::vector<std::string> row = {study.name};
    row.resize(5 + speedups);
    row.push_back("does not build: " + study.status);
    return row;
  }
  std::vector<std::string> row = {study.name, grouped(study.bodies), cost_text(study.work, study.unit),
                                  cost_text(study.span, study.unit), ratio(study.parallelism())};
  for (const sim::Prediction& schedule : study.schedules) row.push_back(ratio(schedule.speedup));
  if (const std::vector<sim::Advice>& advice = study.chains.front().advice; !advice.empty()) {
    const sim::Advice& best = advice.front();
    row.push_back(fmt::format("{}{}{}: span {}{}", advice_text(best), best.origin.name.empty() ? "" : ", ",
                              best.origin.name, change(study.span, best.span),
                              best.work == study.work ? "" : ", work " + change(study.work, best.work)));
  }
  return row;
}

void summarize_measurements(std::span<const Study> studies, Document& document) {
  Table table{
      {left("Program"), right("Workers"), left("Stage"), right("Predicted"), right("Measured"), right("Error")}};
  for (const Study& study : studies) {
    for (const sim::Measurement& row : study.measurements) {
      if (row.workers == 1) continue;
      table.rows.push_back({study.name, grouped(row.workers), row.stage.empty() ? "whole build" : row.stage,
                            ratio(row.predicted), ratio(row.measured), fmt::format("{:+.1f}%", 100 * row.error())});
    }
  }
  if (!table.rows.empty()) document.emplace_back(std::move(table));
}

void summarize(std::span<const Study> studies, bool has_charts, Document& document) {
  Table table{{left("Program"), right("Bodies"), right("Work W"), right("Span S"), right("W/S")}};
  const auto built = std::ranges::find(studies, "ok", &Study::status);
  const std::size_t speedups = built == studies.end() ? 0 : built->schedules.size();
  for (std::size_t index = 0; index < speedups; ++index) {
    table.columns.push_back(right("On " + grouped(built->schedules[index].workers)));
  }
  table.columns.push_back(left("What would shorten the span most"));
  for (const Study& study : studies) table.rows.push_back(summary_row(study, speedups));
  document.emplace_back(std::move(table));
  if (built == studies.end()) return;
  document.emplace_back(Paragraph{
      fmt::format("The speedups on each number of workers are simulated, in {} order.", spelling(built->priority))});
  say_settings(studies, document);
  if (has_charts && std::ranges::any_of(studies, &Study::size)) {
    document.emplace_back(Heading{2, "Parallelism by size"});
    document.emplace_back(scaling_chart(studies));
  }
  compare_variations(studies, 2, document);
  summarize_measurements(studies, document);
}

}  // namespace

std::string cost_text(sim::Cost cost, std::string_view unit) {
  if (unit != sim::time_unit) return grouped(cost);
  return cost < 100'000 ? fmt::format("{:.1f} µs", static_cast<double>(cost) / 1e3)
                        : fmt::format("{:.2f} ms", static_cast<double>(cost) / 1e6);
}

std::string name_of(const sim::Origin& origin) {
  return !origin.name.empty() ? origin.name : !origin.kind.empty() ? origin.kind : "body";
}

Document document_of(std::span<const Study> studies, StudyLayout layout) {
  Document document;
  if (layout.is_list) summarize(studies, layout.has_charts, document);
  if (!layout.is_list || layout.has_details) {
    for (const Study& study : studies) Details(study, layout, document).write();
  }
  return document;
}

std::string studies_html(std::span<const Study> studies, StudyLayout layout, std::string_view made_by) {
  layout.has_charts = true;
  Document document = document_of(studies, layout);
  const std::string title =
      "Parallelism of " + (layout.is_list ? counted(studies.size(), "program") : studies.front().name);
  if (layout.is_list) document.insert(document.begin(), Heading{1, title});
  document.emplace_back(Paragraph{fmt::format("Made by {}.", made_by)});
  return html_text(document, title, chart_style, timeline_script());
}

}  // namespace hopacsota::reports
