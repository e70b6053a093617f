#include "driver/gate/acceptance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "driver/dialect_hint.h"
#include "driver/outputs.h"
#include "reports/format/prose.h"
#include "sim/explore/difference.h"
#include "sim/explore/golden.h"
#include "sim/explore/hash.h"
#include "tool/outcomes.h"

namespace hopacsota::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hash_mark = "sha256:";

const std::string& only_suite(const Selection& selection) {
  if (selection.suites.size() != 1) throw UsageError("--accept writes one suite: name it with --suite FILE");
  const std::string& suite = selection.suites.front();
  const std::string extension = os::extension_of(suite);
  if (suite == "-" || extension == ".spi" || extension == ".spir" || extension == ".spiproj" || extension == ".toml")
    throw UsageError(fmt::format("--suite: {} is no name for a suite, such as tests/cases.tsv", suite));
  if (std::error_code ignored; fs::exists(suite, ignored)) require_safe_output(suite);
  return suite;
}

fs::path place_of(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

/// The first error's `file:line:column`.
std::string first_error_in(std::string_view diagnostics) {
  const std::size_t arrow = diagnostics.find("--> ", diagnostics.find("error["));
  if (arrow == std::string_view::npos) return {};
  diagnostics.remove_prefix(arrow + 4);
  return std::string(diagnostics.substr(0, diagnostics.find('\n')));
}

}  // namespace

Acceptance::Acceptance(const Selection& selection)
    : selection_(selection),
      path_(only_suite(selection)),
      draft_(path_, {"case", "entry", "backend", "status", "expected", "prints"}) {
  for (const sim::Case& row : draft_.cases()) {
    if (!row.expected.empty()) users_.insert({place_of(row.expected), {&row, &sched::Outcome::output}});
    if (!row.prints.value_or("").empty()) users_.insert({place_of(*row.prints), {&row, &sched::Outcome::prints}});
  }
}

std::vector<Program> Acceptance::programs() const { return selection_.programs_with(draft_.cases(), true); }

std::string Acceptance::accept(std::span<const Program> programs,
                               std::span<const std::optional<sched::Outcome>> outcomes) {
  const std::string before = draft_.text();
  std::map<std::string, std::size_t> rows;
  for (const sim::Case& row : draft_.cases()) rows.emplace(row.origin, rows.size());
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (outcomes[index]) accepted_[programs[index].row.origin] = &*outcomes[index];
  }

  std::string text;
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const Program& program = programs[index];
    std::string_view verb = "refused";
    std::vector<std::string> changes = {"it has not passed the gate"};
    std::string hint;
    if (const std::optional<sched::Outcome>& outcome = outcomes[index]) {
      const bool is_new = program.row.origin.empty();
      changes = update_row(is_new ? add_row(program) : rows.at(program.row.origin), program, *outcome);
      verb = is_new ? "added" : changes.empty() ? "unchanged" : "changed";
      if (outcome->status != program.row.status) hint = dialect_hint(program.options, outcome->status);
    }
    ++counts[verb];
    if (changes.empty()) continue;
    text += reports::indented(fmt::format("{} {}: {}", verb, program.row.name, fmt::join(changes, "; ")), "");
    text += reports::indented(hint, "  ");
  }

  if (draft_.text() != before) files_[path_] = draft_.text();
  for (const auto& [path, contents] : files_) {
    tool::make_folders(path.parent_path());
    require_safe_output(path);
  }
  // The suite goes last, so that it never names a golden that is not there.
  const auto suite = files_.extract(path_);
  for (const auto& [path, contents] : files_) os::write_file(path, contents);
  if (suite) os::write_file(path_, suite.mapped());
  return text + fmt::format("{}: {} added, {} changed, {} unchanged{}\n", reports::printable(path_.string()),
                            counts["added"], counts["changed"], counts["unchanged"],
                            counts["refused"] > 0 ? fmt::format(", {} refused", counts["refused"]) : "");
}

std::size_t Acceptance::add_row(const Program& program) {
  const std::size_t row = draft_.add_row();
  const std::string entry = cell_for(program.row.entry);
  draft_.set(row, "entry", entry);
  std::string name = fs::path(entry).replace_extension();
  while (name.starts_with("../")) name.erase(0, 3);
  if (draft_.has_column("case")) draft_.set(row, "case", cell_for(path_.parent_path() / name));
  // What `hopacsota.toml` says stays there, so that a change of it reaches every row.
  for (const auto& [column, value] : named_settings(program.options)) {
    const bool is_given = std::ranges::count(row_settings, column) > 0 && selection_.settings.has(column);
    if (is_given || (column == "backend" && draft_.has_column(column))) draft_.set(row, column, value);
  }
  return row;
}

std::vector<std::string> Acceptance::update_row(std::size_t row, const Program& program,
                                                const sched::Outcome& outcome) {
  const sim::Case& old = program.row;
  std::vector<std::string> changes;
  if (outcome.status != old.status) {
    draft_.set(row, "status", outcome.status);
    changes.push_back(fmt::format("status {}{}{}", outcome.status, old.status.empty() ? "" : ", was ", old.status));
  }
  sim::Case place;
  place.error_at = old.error_at;
  if (sim::unmet_expectation(place, outcome)) {
    const std::string error = first_error_in(outcome.diagnostics);
    const std::string cell = error.empty() || error.starts_with('<') ? error : cell_for(error);
    draft_.set(row, "error_at", cell);
    changes.push_back(fmt::format("error_at {}, was {}", cell.empty() ? "none" : cell, old.error_at));
  }
  if (outcome.status == "ok") {
    const std::string_view extension = row_of(program.options.backend).extensions[0];
    changes.push_back(update_golden(row, program, {"expected", old.expected, extension, outcome.output}));
  }
  // With that column an empty cell means no prints, so adding it would change what every other row expects.
  if (draft_.has_column("prints") && !(outcome.prints.empty() && old.prints.value_or("").empty()))
    changes.push_back(update_golden(row, program, {"prints", old.prints.value_or(""), ".prints", outcome.prints}));
  std::erase(changes, "");
  return changes;
}

std::string Acceptance::update_golden(std::size_t row, const Program& program, const Golden& golden) {
  if (golden.column == "expected" && golden.path.starts_with(hash_mark)) {
    const std::string hash = std::string(hash_mark) + sim::sha256_hex(golden.text);
    if (hash == golden.path) return {};
    draft_.set(row, golden.column, hash);
    return "another hash";
  }
  if (!golden.path.empty()) {
    const auto [stored, error] = os::try_read_file(golden.path);
    const std::string old = sim::as_built(stored, golden.text);
    if (!error && old == golden.text) return {};
    if (may_replace(golden.path, golden.text)) {
      files_[golden.path] = golden.text;
      return error ? "wrote " + golden.path
                   : fmt::format("in {}, {}", golden.path, sim::summary_of_diff(old, golden.text));
    }
  }
  const fs::path path = fresh_path(program, golden);
  files_[path] = golden.text;
  draft_.set(row, golden.column, cell_for(path));
  return fmt::format("wrote {}{}", path.string(), golden.path.empty() ? "" : ", since others need " + golden.path);
}

bool Acceptance::may_replace(const std::string& path, const std::string& text) const {
  if (place_of(path) == place_of(path_)) return false;
  const auto [first, end] = users_.equal_range(place_of(path));
  return std::all_of(first, end, [&](const auto& user) {
    const auto [row, part] = user.second;
    return accepted_.contains(row->origin) && accepted_.at(row->origin)->*part == text;
  });
}

fs::path Acceptance::fresh_path(const Program& program, const Golden& golden) const {
  fs::path stem = path_.parent_path() / "goldens";
  const fs::path entry = fs::path(cell_for(program.row.entry)).replace_extension();
  for (const fs::path& part : entry) {
    if (part != "." && part != "..") stem /= tool::plain_file_name(part.native());
  }
  for (int count = 1;; ++count) {
    fs::path path = fmt::format("{}{}{}", stem.string(), count == 1 ? "" : fmt::format("-{}", count), golden.extension);
    if (files_.contains(path) || users_.contains(place_of(path))) continue;
    // A file that the suite does not name is somebody else's.
    if (std::error_code ignored; !fs::exists(path, ignored) || os::try_read_file(path).text == golden.text) return path;
  }
}

std::string Acceptance::cell_for(const fs::path& path) const {
  const fs::path folder = fs::absolute(path_).parent_path();
  const std::string cell = fs::absolute(path).lexically_normal().lexically_relative(folder.lexically_normal());
  // A spreadsheet would take it for a formula, or the reader would trim it.
  return cell.find_first_of("=+-@ ") == 0 ? "./" + cell : cell;
}

}  // namespace hopacsota::driver
