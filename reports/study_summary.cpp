// The tables that have a row for each study.

#include "reports/charts.h"
#include "reports/format/prose.h"
#include "reports/format/settings.h"
#include "reports/study_tables.h"

namespace hopacsota::reports::study_tables {
namespace {

using sim::Study;

std::string best_advice(const Study& study) {
  if (study.chains.front().advice.empty()) return {};
  const sim::Advice& best = study.chains.front().advice.front();
  return fmt::format("{}{}{}: span {}{}", advice_text(best), best.origin.name.empty() ? "" : ", ", best.origin.name,
                     change(study.span, best.span),
                     best.work == study.work ? "" : ", work " + change(study.work, best.work));
}

std::string longest_phase(const Study& study) {
  if (study.phases.empty()) return {};
  const sim::PhaseTotals phase = std::ranges::max(study.phases, {}, &sim::PhaseTotals::span);
  return fmt::format("{}, {}", phase.name, percent(phase.span, study.span));
}

/// The cells after the program's name.
std::vector<std::string> figures_of(const Study& study, bool is_whole_build) {
  std::vector<std::string> row = {cost_text(study.work, study.unit), cost_text(study.span, study.unit),
                                  ratio(study.parallelism())};
  row.insert(is_whole_build ? row.end() : row.begin(),
             is_whole_build ? percent(study.serial_work, study.work) : grouped(study.bodies));
  for (const sim::Prediction& schedule : study.schedules) row.push_back(ratio(schedule.speedup));
  row.push_back(is_whole_build ? longest_phase(study) : best_advice(study));
  return row;
}

Table summary_of(std::span<const Study> studies, std::span<const sim::Prediction> schedules, bool is_whole_build) {
  Table table{{left("Program"), right("Work W"), right("Span S"), right("W/S")}};
  table.columns.insert(is_whole_build ? table.columns.end() : table.columns.begin() + 1,
                       right(is_whole_build ? "Serial" : "Bodies"));
  for (const sim::Prediction& schedule : schedules) table.columns.push_back(right("On " + grouped(schedule.workers)));
  table.columns.push_back(left(is_whole_build ? "Most of the span" : "What would shorten the span most"));
  for (const Study& study : studies) {
    std::vector<std::string>& row = table.rows.emplace_back(1, study.name);
    if (study.status != "ok" || (is_whole_build && !study.whole_build)) {
      row.resize(table.columns.size() - 1);
      row.push_back(study.status != "ok" ? "does not build: " + study.status : "its graph has no whole build");
    } else {
      std::ranges::move(figures_of(is_whole_build ? study.widest() : study, is_whole_build), std::back_inserter(row));
    }
  }
  return table;
}

void summarize_measurements(std::span<const Study> studies, Document& document) {
  Table table{
      {left("Program"), right("Workers"), left("Stage"), right("Predicted"), right("Measured"), right("Error")}};
  for (const Study& study : studies) {
    for (const sim::Measurement& row : study.widest().measurements) {
      if (row.workers == 1) continue;
      table.rows.push_back({study.name, grouped(row.workers), row.stage.empty() ? "whole build" : row.stage,
                            ratio(row.predicted), ratio(row.measured), fmt::format("{:+.1f}%", 100 * row.error())});
    }
  }
  if (!table.rows.empty()) document.emplace_back(std::move(table));
}

}  // namespace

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
      if (is_apart(study)) {
        const std::size_t index = &variation - study.variations.data();
        const sim::Prediction widest =
            std::ranges::max(study.widest().variations[index].schedules, {}, &sim::Prediction::workers);
        table.columns.push_back(right("Whole build on " + grouped(widest.workers)));
        row.push_back(ratio(widest.speedup));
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

void compare_with_baseline(std::span<const Study> studies, int level, Document& document) {
  Table table{{left("Program"), left("Of"), right("Work then"), right("Change"), right("Span then"), right("Change"),
               right("W/S then"), right("W/S now")}};
  for (const Study& study : studies) {
    if (study.status != "ok") continue;
    if (!study.earlier) {
      table.rows.push_back({study.name, "not in the baseline"});
      continue;
    }
    const auto& [is_whole_build, before, now] = *study.earlier;
    table.rows.push_back(
        {study.name,
         is_whole_build    ? "the whole build"
         : is_apart(study) ? "evaluation alone"
                           : "the graph",
         cost_text(before.work, before.unit), before.work == now.work ? "none" : change(before.work, now.work),
         cost_text(before.span, before.unit), before.span == now.span ? "none" : change(before.span, now.span),
         ratio(sim::speedup(before.work, before.span)), ratio(sim::speedup(now.work, now.span))});
  }
  document.emplace_back(Heading{level, "Against the baseline"});
  document.emplace_back(std::move(table));
}

void summarize(std::span<const Study> studies, const StudyLayout& layout, Document& document) {
  const auto built = std::ranges::find(studies, "ok", &Study::status);
  if (built == studies.end()) return document.push_back(summary_of(studies, {}, false));
  const auto whole = std::ranges::find_if(studies, [](const Study& study) { return study.whole_build != nullptr; });
  if (whole != studies.end()) {
    const std::string& unit = whole->whole_build->unit;
    document.emplace_back(Paragraph{"The whole build" + (unit == sim::time_unit ? "" : ", in " + unit) + ":"});
    document.emplace_back(summary_of(studies, built->schedules, true));
    document.emplace_back(Paragraph{is_apart(*whole) ? "Evaluation alone, in " + whole->unit + ":" : "Its bodies:"});
  }
  document.emplace_back(summary_of(studies, built->schedules, false));
  document.emplace_back(Paragraph{
      fmt::format("The speedups on each number of workers are simulated, in {} order.", spelling(built->priority))});
  say_settings(studies, document);
  if (layout.has_baseline) compare_with_baseline(studies, 2, document);
  if (layout.has_charts && std::ranges::any_of(studies, &Study::size)) {
    document.emplace_back(Heading{2, "Parallelism of the whole build, by size"});
    document.emplace_back(scaling_chart(studies));
  }
  compare_variations(studies, 2, document);
  summarize_measurements(studies, document);
}

}  // namespace hopacsota::reports::study_tables
