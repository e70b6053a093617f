#pragma once

// What the summary of several studies shares with the report of one.

#include <fmt/core.h>

#include <algorithm>

#include "reports/study.h"

namespace hopacsota::reports::study_tables {

inline Table::Column left(std::string title) { return {std::move(title), Align::left}; }
inline Table::Column right(std::string title) { return {std::move(title), Align::right}; }

inline std::string ratio(double value) { return fmt::format("{:.2f}", value); }

inline std::string percent(std::uint64_t part, std::uint64_t whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole));
}

inline std::string with_unit(sim::Cost cost, const std::string& unit) {
  return cost_text(cost, unit) + (unit == sim::time_unit ? "" : " " + unit);
}

inline std::string advice_text(const sim::Advice& advice) {
  return advice.text + (advice.is_simulated_only ? " (simulated only)" : "");
}

/// `-12.5%`, or nothing if it is the same.
inline std::string change(sim::Cost before, sim::Cost after) {
  if (before == after) return {};
  return (after < before ? "-" : "+") + percent(std::max(before, after) - std::min(before, after), before);
}

/// Whether its own figures are of less than its whole build. Measured times are of every phase in both.
inline bool is_apart(const sim::Study& study) { return study.whole_build && study.unit != sim::time_unit; }

void say_settings(std::span<const sim::Study> studies, Document& document);
void compare_variations(std::span<const sim::Study> studies, int level, Document& document);
void compare_with_baseline(std::span<const sim::Study> studies, int level, Document& document);
/// A row for each study.
void summarize(std::span<const sim::Study> studies, const StudyLayout& layout, Document& document);

}  // namespace hopacsota::reports::study_tables
