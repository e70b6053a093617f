#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "reports/format/json.h"

namespace hopacsota::reports {

/// The names and values of a build's settings.
using Settings = std::vector<std::pair<std::string, std::string>>;

inline Json settings_json(const Settings& settings) {
  Json json = Json::object();
  for (const auto& [name, value] : settings) json[name] = value;
  return json;
}

/// `backend fsharp or c, dialect upstream`, for things that each have `settings`.
template <class Builds>
std::string settings_text(const Builds& builds) {
  std::vector<std::pair<std::string, std::vector<std::string>>> all;
  for (const auto& build : builds) {
    for (const auto& [name, value] : build.settings) {
      auto known = std::ranges::find(all, name, &decltype(all)::value_type::first);
      if (known == all.end()) known = all.insert(known, {name, {}});
      if (std::ranges::count(known->second, value) == 0) known->second.push_back(value);
    }
  }
  // A report that was read back has them in this order, whatever they had before.
  std::ranges::sort(all, {}, &decltype(all)::value_type::first);
  std::string text;
  for (const auto& [name, values] : all) {
    text.append(text.empty() ? "" : ", ").append(name);
    for (const std::string& value : values) text.append(&value == values.data() ? " " : " or ").append(value);
  }
  return text;
}

}  // namespace hopacsota::reports
