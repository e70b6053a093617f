#include "driver/programs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include <fnmatch.h>
#include "core/pipeline/build.h"
#include "driver/folders.h"
#include "driver/outputs.h"
#include "reports/format/prose.h"

namespace hopacsota::driver {
namespace {

std::vector<Setting> settings_of(const sim::Case& row) {
  std::vector<Setting> settings;
  settings.reserve(row_settings.size());
  for (const std::string_view column : row_settings)
    settings.push_back({std::string(column), row.setting(std::string(column))});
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

/// Equal for an entry and the row that stands for it: the module, and the settings that the command line asks for.
std::string identity_of(const sim::Case& row, const Settings& settings) {
  std::error_code ignored;
  std::string identity = std::filesystem::weakly_canonical(std::filesystem::absolute(row.entry, ignored), ignored);
  for (const auto& [name, value] : named_settings(settings.options_for(row.entry, settings_of(row)))) {
    if (std::ranges::count(row_settings, name) > 0 && settings.has(name)) identity += '\n' + value;
  }
  return identity;
}

}  // namespace

std::vector<Program> Selection::programs() const {
  std::vector<sim::Case> rows;
  for (const std::string& suite : suites) std::ranges::move(sim::read_suite(suite), std::back_inserter(rows));
  return programs_with(std::move(rows), false);
}

bool Selection::is_list() const { return !suites.empty() || std::ranges::any_of(entries, names_a_folder); }

std::vector<Program> Selection::programs_with(std::vector<sim::Case> rows, bool is_merged) const {
  std::set<std::string> known;
  if (!entries.empty()) {
    for (const sim::Case& row : rows) known.insert(identity_of(row, settings));
  }
  std::vector<sim::Case> named;
  for (const std::string& entry : entries) {
    const bool is_folder = names_a_folder(entry);
    const Mains mains = is_folder ? mains_below(entry, settings) : Mains{{entry}, {}};
    if (note && !mains.unlisted.empty()) {
      note(reports::wrapped(
          fmt::format("note: left out, because no package lists them: {}", fmt::join(mains.unlisted, "; "))));
    }
    for (const std::string& module : mains.modules) {
      sim::Case row;
      row.name = row.entry = module;
      if (known.insert(identity_of(row, settings)).second || !(is_folder || is_merged)) named.push_back(std::move(row));
    }
  }
  rows.insert(rows.begin(), named.begin(), named.end());
  for (const sim::Case& row : rows) require_known_status(row);
  tell_apart(rows);
  std::vector<Program> programs;
  programs.reserve(rows.size());
  for (const sim::Case& row : rows) programs.push_back({row, settings.options_for(row.entry, settings_of(row))});
  return programs;
}

void Selection::require_safe(const std::vector<os::NamedPath>& outputs) const {
  const auto spare = [&](std::string_view name, const std::string& input) {
    for (const os::NamedPath& output : outputs) os::require_apart({{name, input}, output});
  };
  for (const std::string& entry : entries) spare("an entry", entry);
  for (const std::string& suite : suites) spare("--suite", suite);
  spare("--hints", settings.value_of("hints"));
  os::require_apart(outputs);
  for (const os::NamedPath& output : outputs) require_safe_output(output.path);
}

std::vector<Program> only(std::vector<Program> programs, const std::vector<std::string>& patterns) {
  if (programs.empty()) return programs;
  const auto matches = [](const std::string& pattern, const Program& program) {
    const std::string& name = program.row.name;
    return name == pattern || name.starts_with(pattern + ", ") || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(programs, [&](const Program& program) { return matches(pattern, program); })) {
      throw UsageError(
          fmt::format("--only: no program's name matches `{}`; the first is `{}`", pattern, programs[0].row.name));
    }
  }
  std::erase_if(programs, [&](const Program& program) {
    return !patterns.empty() && std::ranges::none_of(patterns, [&](const auto& one) { return matches(one, program); });
  });
  for (const Program& program : programs) sim::require_files(program.row);
  return programs;
}

}  // namespace hopacsota::driver
