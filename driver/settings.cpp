#include "driver/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "driver/project_file.h"

namespace hopacsota::driver {
namespace {

namespace fs = std::filesystem;
using core::BuildOptions;
using Values = std::vector<std::string>;
using Choices = std::vector<std::string_view>;

/// One field of the options, as a flag and as a key of `hopacsota.toml`.
struct Field {
  std::string name;
  std::string value_name;
  std::string help;
  /// Given at least one value.
  std::function<void(BuildOptions&, const Values&)> set;
  std::function<Values(const BuildOptions&)> get;
  bool is_list = false;
  /// A project's file may come from anyone, so it names nothing that is written.
  bool is_only_flag = false;
};

constexpr std::string_view folder = "DIR";

/// A field that is one of a few values. Several values may have one spelling; the first is the one that it reads as.
template <class Member, class Value = Member>
Field choice(std::string name, std::string_view help, Member BuildOptions::*member,
             const std::vector<std::pair<std::string_view, Value>>& values) {
  Choices spellings;
  for (const auto& value : values) spellings.push_back(value.first);
  spellings.erase(std::unique(spellings.begin(), spellings.end()), spellings.end());
  return {std::move(name), fmt::format("{}", fmt::join(spellings, "|")), std::string(help),
          [=](BuildOptions& options, const Values& given) {
            for (const std::string& text : given) options.*member = values[parse_choice(text, spellings)].second;
          },
          [=](const BuildOptions& options) {
            for (const auto& [spelling, value] : values) {
              if (options.*member == value) return Values{std::string(spelling)};
            }
            return Values{};
          }};
}

template <class Member>
Field primitive(std::string name, std::string_view help, Member BuildOptions::*member, bool (*fits)(core::Primitive)) {
  std::vector<std::pair<std::string_view, Member>> values;
  for (std::size_t index = 0; index < core::primitive_count; ++index) {
    if (const auto type = static_cast<core::Primitive>(index); fits(type)) values.emplace_back(spelling(type), type);
  }
  return choice(std::move(name), help, member, values);
}

Field limit(std::string name, std::string_view help, std::uint64_t core::Limits::*member) {
  // The largest still fits a word when mebibytes become bytes.
  constexpr std::uint64_t most = UINT64_MAX >> 20;
  return {
      std::move(name), "N", fmt::format("{} (default: {})", help, core::Limits{}.*member),
      [=](BuildOptions& options, const Values& given) { options.limits.*member = parse_count(given.back(), 1, most); },
      [=](const BuildOptions& options) { return Values{std::to_string(options.limits.*member)}; }};
}

std::vector<Field> make_fields() {
  using core::Backend, core::DiagnosticsFormat, core::Emit, core::Limits, core::Validation;
  std::vector<std::pair<std::string_view, Backend>> backends;
  backends.reserve(core::backends.size());
  for (const core::BackendRow& row : core::backends) backends.emplace_back(row.spelling, row.backend);
  std::vector<std::pair<std::string_view, const core::Dialect*>> dialects;
  dialects.reserve(core::dialects.size());
  for (const core::Dialect* dialect : core::dialects) dialects.emplace_back(dialect->name, dialect);
  return {
      choice("backend", "The language of the residual (default: by the extension of -o, or else fsharp)",
             &BuildOptions::backend, backends),
      choice("dialect", "The Spiral compiler to agree with (default: upstream)", &BuildOptions::dialect, dialects),
      choice("validation", "How discarded BackendSwitch arms are checked (default: in-place, but cached in edition3)",
             &BuildOptions::validation, {{"in-place", Validation::in_place}, {"cached", Validation::cached}}),
      {"core", std::string(folder), "A `core` package to use instead of the bundled one",
       [](BuildOptions& options, const Values& given) { options.core_directory = given.back(); },
       [](const BuildOptions& options) { return Values{options.core_directory}; }},
      {"package-dir", std::string(folder), "Where to look when a packageDir does not exist; may be repeated",
       [](BuildOptions& options, const Values& given) { options.package_directories = given; },
       [](const BuildOptions& options) { return options.package_directories; }, true},
      {"hints", "FILE", "Schedule by the methods' types and costs in an earlier build; `build` saves them there",
       [](BuildOptions& options, const Values& given) { options.hints_file = given.back(); },
       [](const BuildOptions& options) { return Values{options.hints_file}; }, false, true},
      primitive("default-int", "The type of an unconstrained integer literal (default: i32)",
                &BuildOptions::default_int, core::is_integer),
      primitive("default-float", "The type of an unconstrained float literal (default: the dialect's)",
                &BuildOptions::default_float, core::is_float),
      choice("emit", "The phase whose output is wanted (default: code)", &BuildOptions::emit,
             {{"packages", Emit::packages},
              {"tokens", Emit::tokens},
              {"syntax", Emit::syntax},
              {"types", Emit::types},
              {"lowered", Emit::lowered},
              {"residual", Emit::residual},
              {"code", Emit::code}}),
      choice("diagnostics", "The format of errors and warnings (default: text)", &BuildOptions::diagnostics,
             {{"json", DiagnosticsFormat::json},
              {"text", DiagnosticsFormat::text},
              {"text", DiagnosticsFormat::coloured_text}}),
      limit("max-inline-depth", "Nested calls that are not tail calls, in one body", &Limits::inline_depth),
      limit("max-if-depth", "Nested branches on run-time values, in one body", &Limits::if_depth),
      limit("max-steps", "Evaluator steps in one body", &Limits::steps),
      limit("max-body-memory", "MiB that one body may ask for", &Limits::body_mebibytes),
      limit("max-nested-bodies", "Bodies open at once in canonical order", &Limits::nested_bodies),
      limit("max-bodies", "Bodies in the whole build", &Limits::bodies),
      limit("max-build-steps", "Evaluator steps in the whole build", &Limits::build_steps),
      limit("max-build-memory", "MiB of keys, results and open bodies in the whole build", &Limits::build_mebibytes),
  };
}

const std::vector<Field>& fields() {
  static const std::vector<Field> all = make_fields();
  return all;
}

const Field& field_named(std::string_view name) {
  Choices names;
  for (const Field& field : fields()) names.push_back(field.name);
  return fields()[parse_choice(name, names)];
}

BuildOptions with_project_file(BuildOptions options) {
  const fs::path file = find_project_file(options.entry);
  if (file.empty()) return options;
  for (ProjectKey& key : read_project_file(file)) {
    try {
      const Field& field = field_named(key.name);
      if (field.is_only_flag) throw UsageError(fmt::format("give it as the flag --{}", field.name));
      std::erase(key.values, "");
      if (key.values.size() > 1 && !field.is_list) throw UsageError("it takes one value, not a list");
      if (field.value_name == folder) {
        for (std::string& path : key.values) path = spelled_like(options.entry, file.parent_path() / path);
      }
      if (!key.values.empty()) field.set(options, key.values);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", key.place, error.what()));
    }
  }
  return options;
}

BuildOptions defaults_for(const std::string& entry) {
  BuildOptions options;
  options.entry = entry;
  return options;
}

}  // namespace

std::vector<SettingHelp> known_settings() {
  std::vector<SettingHelp> known;
  for (const Field& field : fields()) known.push_back({field.name, field.value_name, field.help});
  return known;
}

void Settings::add(Setting setting) {
  BuildOptions trial;
  field_named(setting.name).set(trial, {setting.value});
  given_.push_back(std::move(setting));
}

bool Settings::has(std::string_view name) const { return std::ranges::count(given_, name, &Setting::name) > 0; }

std::string Settings::value_of(std::string_view name) const {
  const auto last = std::ranges::find(given_.rbegin(), given_.rend(), name, &Setting::name);
  return last != given_.rend() ? last->value : "";
}

BuildOptions Settings::applied_to(BuildOptions defaults) const {
  BuildOptions options = with_project_file(std::move(defaults));
  for (const Field& field : fields()) {
    Values values;
    for (const Setting& setting : given_) {
      if (setting.name == field.name) values.push_back(setting.value);
    }
    if (!values.empty()) field.set(options, values);
  }
  return options;
}

BuildOptions Settings::options_for(const std::string& entry, const std::vector<Setting>& row) const {
  BuildOptions options = applied_to(defaults_for(entry));
  for (const Setting& setting : row) {
    try {
      if (!setting.value.empty()) field_named(setting.name).set(options, {setting.value});
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("the {} of {}: {}", setting.name, entry, error.what()));
    }
  }
  return options;
}

std::string Settings::shell_flags() const {
  std::string text;
  for (const Setting& setting : given_) text += fmt::format(" --{} {}", setting.name, shell_word(setting.value));
  return text;
}

std::vector<std::pair<std::string, std::string>> named_settings(BuildOptions options) {
  options.validation = options.chosen_validation();
  std::vector<std::pair<std::string, std::string>> named;
  for (const Field& field : fields()) {
    const Values values = field.get(options);
    if (std::ranges::count(row_settings, field.name) > 0 || values != field.get({}))
      named.emplace_back(field.name, fmt::to_string(fmt::join(values, " and ")));
  }
  return named;
}

std::string spelled_like(const std::string& entry, const std::string& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  return fs::path(entry).is_absolute() ? whole : whole.lexically_proximate(fs::current_path());
}

std::vector<std::string> arguments_for(const BuildOptions& options) {
  const BuildOptions project = with_project_file(defaults_for(options.entry));
  Values words = {options.entry.starts_with('-') ? "./" + options.entry : options.entry};
  for (const Field& field : fields()) {
    const Values values = field.get(options);
    if (values == field.get(project)) continue;
    for (const std::string& value : values) words.insert(words.end(), {"--" + field.name, value});
  }
  return words;
}

std::string shell_arguments(const BuildOptions& options) { return shell_words(arguments_for(options)); }

}  // namespace hopacsota::driver
