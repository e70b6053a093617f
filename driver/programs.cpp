#include "cli/programs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/build/build.h"

namespace hopacsota::cli {
namespace {

std::vector<Setting> settings_of(const sim::Case& row) {
  std::vector<Setting> settings;
  for (const char* column : {"backend", "dialect", "validation"}) settings.push_back({column, row.setting(column)});
  return settings;
}

void require_known_status(const sim::Case& row) {
  if (row.status.empty() || std::ranges::count(core::statuses, row.status) > 0) return;
  throw sim::BadSuite(fmt::format("{}: no build has the status `{}`; accepted: {}", row.origin, row.status,
                                  fmt::join(core::statuses, ", ")));
}

void tell_apart(std::vector<sim::Case>& rows) {
  std::map<std::string, std::vector<sim::Case*>> namesakes;
  for (sim::Case& row : rows) namesakes[row.name].push_back(&row);
  for (const auto& [name, group] : namesakes) {
    for (sim::Case* row : group) {
      for (const Setting& setting : settings_of(*row)) {
        const auto differs = [&](const sim::Case* other) { return other->setting(setting.name) != setting.value; };
        if (!setting.value.empty() && std::ranges::any_of(group, differs)) row->name += ", " + setting.value;
      }
    }
  }
}

}  // namespace

void ProgramFlags::declare(Flags& flags, const std::string& entries_help) {
  flags.arguments("ENTRY", entries_help, entries_);
  flags.read({"--suite", "FILE", "Take the programs of a cases.tsv too; may be repeated"},
             [this](const std::string& value) { suites_.push_back(value); });
  settings_.declare(flags);
}

std::vector<Program> ProgramFlags::programs() const {
  std::vector<sim::Case> rows;
  for (const std::string& entry : entries_) {
    sim::Case& row = rows.emplace_back();
    row.name = row.entry = entry;
  }
  for (const std::string& suite : suites_) std::ranges::move(sim::read_suite(suite), std::back_inserter(rows));
  for (const sim::Case& row : rows) require_known_status(row);
  tell_apart(rows);
  std::vector<Program> programs;
  programs.reserve(rows.size());
  for (const sim::Case& row : rows) programs.push_back({row, settings_.options_for(row.entry, settings_of(row))});
  return programs;
}

void ProgramFlags::require_safe(const std::vector<NamedPath>& outputs) const {
  const auto spare = [&](std::string_view name, const std::string& input) {
    for (const NamedPath& output : outputs) require_apart({{name, input}, output});
  };
  for (const std::string& entry : entries_) spare("an entry", entry);
  for (const std::string& suite : suites_) spare("--suite", suite);
  require_apart(outputs);
  for (const NamedPath& output : outputs) require_writable(output.path);
}

}  // namespace hopacsota::cli
