#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "reports/charts.h"
#include "reports/format/prose.h"
#include "reports/study_tables.h"

namespace hopacsota::reports {
namespace study_tables {
namespace {

using sim::Study;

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

/// The links that are not shown, of each kind in which they come to a twentieth of the chain.
std::vector<sim::Share> others_by_kind(const sim::Chain& chain, const std::vector<const sim::Share*>& shown) {
  std::vector<sim::Share> others;
  for (const sim::Share& link : chain.links) {
    if (std::ranges::count(shown, &link) > 0) continue;
    auto sum = std::ranges::find(others, link.origin.kind, [](const sim::Share& each) { return each.origin.kind; });
    if (sum == others.end()) sum = others.insert(sum, {{link.origin.kind, "(all others)", ""}});
    sum->bodies += link.bodies;
    sum->cost += link.cost;
  }
  std::erase_if(others, [&](const sim::Share& sum) { return sum.cost < chain.span / 20; });
  return others;
}

/// The few that take the most steps themselves, and the few that inline the most without wrapping the whole body.
std::vector<const sim::Inlined*> notable_in(const std::vector<sim::Inlined>& functions) {
  constexpr std::size_t few = 4;
  std::vector<const sim::Inlined*> notable;
  notable.reserve(functions.size());
  for (const sim::Inlined& function : functions) notable.push_back(&function);
  if (notable.size() <= 2 * few) return notable;
  std::ranges::stable_sort(notable, std::greater(), &sim::Inlined::own_steps);
  std::ranges::sort(notable.begin() + few, notable.end(), {}, [&](const sim::Inlined* function) {
    return std::pair(function->steps > functions.front().steps / 10 * 9, function);
  });
  notable.resize(2 * few);
  std::ranges::sort(notable);
  return notable;
}

/// Eight heights, on a logarithmic scale so that a long narrow tail shows beside a wide burst.
std::string sparkline(const std::vector<double>& widths) {
  static constexpr std::array<std::string_view, 8> bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double top = std::log(std::max(2.0, std::ranges::max(widths)));
  std::string text;
  for (const double width : widths) text += bars[std::lround(std::log(std::max(1.0, width)) / top * (bars.size() - 1))];
  return text;
}

/// Writes the sections of one study: that of a program's bodies, or of its whole build.
class Details {
 public:
  Details(const Study& study, const StudyLayout& layout, int level, Document& document)
      : study_(study), has_charts_(layout.has_charts), level_(level), document_(document) {}

  void write_whole_build_figures() {
    say(fmt::format("The whole build. {} Serial: {} of the work.", figures(),
                    percent(study_.serial_work, study_.work)));
    Table table{{left("Phase"), right("Work"), right("Of the work"), right("Span"), right("Of the span")}};
    for (const sim::PhaseTotals& phase : study_.phases) {
      table.rows.push_back({phase.name, cost(phase.work), percent(phase.work, study_.work), cost(phase.span),
                            percent(phase.span, study_.span)});
    }
    document_.emplace_back(std::move(table));
  }

  void write_whole_build_schedules() {
    schedules();
    times_and_chains();
  }

  void write_bodies() {
    say(fmt::format("{}. {}", counted(study_.bodies, "body", "bodies"), figures()));
    if (study_.stages.size() > 1) stages();
    kinds();
    schedules();
    compare_variations({&study_, 1}, level_ + 1, document_);
    times_and_chains();
    bodies();
    inlined_functions();
    if (!study_.frontier.empty()) frontier();
  }

 private:
  void section(std::string title) { document_.emplace_back(Heading{level_ + 1, std::move(title)}); }
  void say(std::string text) { document_.emplace_back(Paragraph{std::move(text)}); }
  std::string cost(sim::Cost cost) const { return cost_text(cost, study_.unit); }

  std::string figures() const {
    return fmt::format("Work W: {}. Span S: {}. Parallelism W/S: {}.", with_unit(study_.work, study_.unit),
                       with_unit(study_.span, study_.unit), ratio(study_.parallelism()));
  }

  void times_and_chains() {
    if (!study_.measurements.empty()) measurements();
    if (has_charts_ && !study_.timeline.entries.empty()) timeline();
    for (std::size_t index = 0; index < study_.chains.size(); ++index) chain(index);
  }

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
    std::vector<const sim::Share*> shown = largest_of(chain.links, most_links);
    const std::vector<sim::Share> others = others_by_kind(chain, shown);
    std::ranges::copy(largest_of(others, most_links), std::back_inserter(shown));
    for (const sim::Share* link : shown) {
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

  /// The few heaviest origins, and the heaviest link of the critical chain.
  std::vector<const sim::Origin*> heavy_origins() const {
    constexpr std::size_t most = 3;
    std::vector<const sim::Origin*> origins;
    for (const sim::Share* link : largest_of(study_.chains.front().links, 1)) origins.push_back(&link->origin);
    for (const sim::Share& share : std::span(study_.heaviest).first(std::min(study_.heaviest.size(), most))) {
      if (origins.empty() || *origins.front() != share.origin) origins.push_back(&share.origin);
    }
    return origins;
  }

  void inlined_functions() {
    Table table{{left("In"), right("Steps"), right("Own steps"), left("Inlined function"), left("Position")}};
    for (const sim::Origin* origin : heavy_origins()) {
      std::string body = name_of(*origin) + " at " + origin->position;
      for (const sim::Inlined* function : notable_in(origin->inlined)) {
        table.rows.push_back({std::exchange(body, {}), grouped(function->steps), grouped(function->own_steps),
                              function->name, function->position});
      }
    }
    if (table.rows.empty()) return;
    section("What makes them heavy, by a sample of their steps");
    document_.emplace_back(std::move(table));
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

void write_in_full(const Study& study, const StudyLayout& layout, Document& document) {
  const int level = layout.is_list ? 2 : 1;
  document.emplace_back(Heading{level, study.name});
  if (study.status != "ok") document.emplace_back(Paragraph{fmt::format("It does not build: {}.", study.status)});
  if (study.whole_build) Details(*study.whole_build, layout, level, document).write_whole_build_figures();
  say_settings({&study, 1}, document);
  if (study.status != "ok") return;
  if (is_apart(study)) {
    Details(*study.whole_build, layout, level, document).write_whole_build_schedules();
    document.emplace_back(Heading{level + 1, "Evaluation alone"});
  }
  Details(study, layout, is_apart(study) ? level + 1 : level, document).write_bodies();
  if (layout.has_baseline && !layout.is_list) compare_with_baseline({&study, 1}, level + 1, document);
}

}  // namespace
}  // namespace study_tables

std::string cost_text(sim::Cost cost, std::string_view unit) {
  if (unit != sim::time_unit) return grouped(cost);
  return cost < 100'000 ? fmt::format("{:.1f} µs", static_cast<double>(cost) / 1e3)
                        : fmt::format("{:.2f} ms", static_cast<double>(cost) / 1e6);
}

std::string name_of(const sim::Origin& origin) {
  return !origin.name.empty() ? origin.name : !origin.kind.empty() ? origin.kind : "body";
}

Document document_of(std::span<const sim::Study> studies, StudyLayout layout) {
  Document document;
  if (layout.is_list) study_tables::summarize(studies, layout, document);
  if (!layout.is_list || layout.has_details) {
    for (const sim::Study& study : studies) study_tables::write_in_full(study, layout, document);
  }
  return document;
}

std::string breaches_text(std::span<const sim::Study> studies) {
  std::string text;
  for (const sim::Study& study : studies) {
    for (const std::string& breach : study.breaches)
      text += fmt::format("FAILED {}: {}\n", printable(study.name), breach);
  }
  return text;
}

std::string studies_html(std::span<const sim::Study> studies, StudyLayout layout, std::string_view made_by) {
  layout.has_charts = true;
  Document document = document_of(studies, layout);
  const std::string title =
      "Parallelism of " + (layout.is_list ? counted(studies.size(), "program") : studies.front().name);
  if (layout.is_list) document.insert(document.begin(), Heading{1, title});
  document.emplace_back(Paragraph{fmt::format("Made by {}.", made_by)});
  return html_text(document, title, chart_style, timeline_script());
}

}  // namespace hopacsota::reports
