#include "driver/project_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "driver/settings.h"
#include "os/files.h"

namespace hopacsota::driver {
namespace {

namespace fs = std::filesystem;

toml::table table_of(const fs::path& file) {
  try {
    return toml::parse(os::read_file(file));
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw UsageError(
        fmt::format("{}:{}:{}: not TOML: {}\nA setting looks like `dialect = \"upstream\"` or `max-steps = 2_500`.",
                    file.string(), at.line, at.column, error.description()));
  }
}

void add_value(ProjectKey& key, const toml::node& value) {
  if (const auto* text = value.as_string()) {
    key.values.push_back(text->get());
  } else if (const auto* number = value.as_integer()) {
    key.values.push_back(std::to_string(number->get()));
  } else {
    throw UsageError(fmt::format("{}: {}", key.place,
                                 value.is_table() ? "settings stand at the top of the file, in no table"
                                                  : "the value must be a quoted text or a whole number"));
  }
}

}  // namespace

fs::path find_project_file(const std::string& entry) {
  std::error_code ignored;
  for (fs::path place = fs::weakly_canonical(fs::absolute(entry, ignored), ignored); place.has_relative_path();) {
    place = place.parent_path();
    if (fs::path file = place / "hopacsota.toml"; fs::exists(file, ignored)) return file;
  }
  return {};
}

std::vector<ProjectKey> read_project_file(const fs::path& file) {
  std::vector<ProjectKey> keys;
  const toml::table table = table_of(file);
  for (const auto& [name, value] : table) {
    ProjectKey key{std::string(name.str()),
                   {},
                   fmt::format("{}:{}: key `{}`", file.string(), name.source().begin.line, name.str())};
    std::ranges::replace(key.name, '_', '-');
    if (std::ranges::count(keys, key.name, &ProjectKey::name) != 0)
      throw UsageError(fmt::format("{}: `{}` is set twice", key.place, key.name));
    if (const toml::array* list = value.as_array()) {
      for (const toml::node& item : *list) add_value(key, item);
    } else {
      add_value(key, value);
    }
    keys.push_back(std::move(key));
  }
  return keys;
}

}  // namespace hopacsota::driver
