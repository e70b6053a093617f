// The order-independence table: what each policy did differently, beside the output that it gave all the same.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "reports/format/settings.h"
#include "reports/format/table.h"
#include "reports/gate.h"

namespace hopacsota::reports {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

std::uint64_t count_in(const Counts& counts, const std::string& name) {
  return counts.contains(name) ? counts.at(name) : 0;
}

}  // namespace

std::string counts_text(const Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} {}", grouped(count), name));
  return parts.empty() ? "0" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string policies_text(const sim::GateResult& result) {
  constexpr std::size_t hash_digits = 12;
  std::string text;
  for (const sim::Verdict& program : result.programs) {
    if (program.policies.empty()) continue;
    Table table{{{"policy"}, {"runs", Align::right}, {"status"}, {"sha256"}, {"deferred"}}};
    for (const char* title : {"queue", "parks", "foreign", "nesting", "restarts", "threads"})
      table.columns.push_back({title, Align::right});
    for (const sim::PolicyRow& row : program.policies) {
      table.rows.push_back({row.policy, grouped(row.runs), row.status, row.sha256.substr(0, hash_digits),
                            counts_text(row.queue.deferred), grouped(row.queue.longest_queue), grouped(row.parks),
                            grouped(row.foreign_claims), grouped(row.queue.deepest_nesting), counts_text(row.restarts),
                            grouped(row.threads)});
    }
    text += fmt::format("{}:\n{}\n", printable(program.name), terminal_text(table));
  }
  return text;
}

std::string policies_csv(const sim::GateResult& result) {
  std::set<std::string> kinds;
  std::set<std::string> causes = {"answer-differs", "reentry"};
  for (const sim::Verdict& program : result.programs) {
    for (const sim::PolicyRow& row : program.policies) {
      for (const auto& [kind, count] : row.queue.deferred) kinds.insert(kind);
      for (const auto& [cause, count] : row.restarts) causes.insert(cause);
    }
  }
  Table table{{{"program"}, {"policy"}, {"status"}, {"sha256"}}};
  const auto add_column = [&](std::string title) { table.columns.push_back({std::move(title), Align::right}); };
  for (const char* title : {"runs", "deferred"}) add_column(title);
  for (const std::string& kind : kinds) add_column("deferred_" + kind);
  for (const char* title : {"max_queue", "parks", "foreign_claims", "max_nesting"}) add_column(title);
  for (const std::string& cause : causes) add_column("restarts_" + cause);
  add_column("threads");
  table.columns.push_back({"settings"});
  for (const sim::Verdict& program : result.programs) {
    for (const sim::PolicyRow& row : program.policies) {
      std::vector<std::uint64_t> figures = {row.runs, 0};
      for (const std::string& kind : kinds) {
        figures.push_back(count_in(row.queue.deferred, kind));
        figures[1] += figures.back();
      }
      figures.insert(figures.end(),
                     {row.queue.longest_queue, row.parks, row.foreign_claims, row.queue.deepest_nesting});
      for (const std::string& cause : causes) figures.push_back(count_in(row.restarts, cause));
      figures.push_back(row.threads);
      table.rows.push_back({program.name, row.policy, row.status, row.sha256});
      for (const std::uint64_t figure : figures) table.rows.back().push_back(std::to_string(figure));
      table.rows.back().push_back(settings_text(std::span(&program, 1)));
    }
  }
  return csv_text(table);
}

}  // namespace hopacsota::reports
