#include "sim/graph/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>

namespace hopacsota::sim {
namespace {

/// Without what may differ between two studies of one program: the settings that tell a row from its namesakes, the
/// spelling of a path, and bytes that JSON may have replaced.
std::string plain_name(const auto& study) {
  std::string name = study.name;
  const auto ends_name = [&](const auto& setting) { return name.ends_with(", " + setting.second); };
  while (std::ranges::any_of(study.settings, ends_name)) name.erase(name.rfind(", "));
  std::erase_if(name, [](unsigned char byte) { return byte > 127; });
  return std::filesystem::path(name).lexically_normal();
}

/// For each study its earlier one, or null. The closest pairs come first, and rows that are alike pair up in order.
std::vector<const EarlierStudy*> matches_of(std::span<const EarlierStudy> baseline, std::span<const Study> studies) {
  if (studies.size() == 1 && baseline.size() == 1) return {baseline.data()};
  std::multimap<std::string, const EarlierStudy*> unused;
  for (const EarlierStudy& earlier : baseline) unused.emplace(plain_name(earlier), &earlier);
  std::vector<const EarlierStudy*> matches(studies.size());
  for (const auto& [needs_name, needs_settings] : {std::pair(true, true), {false, true}, {true, false}}) {
    for (std::size_t index = 0; index < studies.size(); ++index) {
      const Study& study = studies[index];
      for (auto [at, end] = unused.equal_range(plain_name(study)); at != end && matches[index] == nullptr;) {
        const EarlierStudy& earlier = *at->second;
        const bool fits = (!needs_name || earlier.name == study.name) &&
                          (!needs_settings || std::ranges::is_permutation(earlier.settings, study.settings));
        if (fits) matches[index] = &earlier;
        at = fits ? unused.erase(at) : std::next(at);
      }
    }
  }
  return matches;
}

Earlier comparison_of(const Study& study, const EarlierStudy& earlier) {
  const bool is_whole = study.whole_build != nullptr && earlier.whole_build;
  const Study& now = is_whole ? *study.whole_build : study;
  const Figures& before = is_whole ? *earlier.whole_build : earlier.bodies;
  if (before.unit != now.unit) {
    throw std::invalid_argument(
        fmt::format("its costs of {} are in `{}`, and this study's are in `{}`", earlier.name, before.unit, now.unit));
  }
  return {is_whole, before, {now.unit, now.work, now.span}};
}

}  // namespace

void compare_with(std::span<const EarlierStudy> baseline, std::span<Study> studies) {
  const std::vector<const EarlierStudy*> matches = matches_of(baseline, studies);
  const auto left_over = std::ranges::find_if(
      baseline, [&](const EarlierStudy& earlier) { return std::ranges::count(matches, &earlier) == 0; });
  const Study* first_built = nullptr;
  bool has_match = false;
  for (std::size_t index = 0; index < studies.size(); ++index) {
    Study& study = studies[index];
    if (study.status != "ok") continue;
    if (first_built == nullptr) first_built = &study;
    if (matches[index] != nullptr) {
      study.earlier = comparison_of(study, *matches[index]);
      has_match = true;
    } else if (left_over != baseline.end()) {
      study.possible_earlier_name = left_over->name;
    }
  }
  if (first_built != nullptr && !has_match)
    throw std::invalid_argument(fmt::format("it has none of these programs, such as {}", first_built->name));
}

bool hold_to(const StudyLimits& limits, std::span<Study> studies) {
  bool holds = true;
  for (Study& study : studies) {
    if (study.status != "ok") continue;
    if (limits.most_span_growth && study.earlier && study.earlier->span_growth() > *limits.most_span_growth) {
      study.breaches.push_back(fmt::format("the span grew by {:.2f}%, and the most allowed is {:g}%",
                                           100 * study.earlier->span_growth(), 100 * *limits.most_span_growth));
    }
    if (limits.most_span_growth && study.possible_earlier_name) {
      study.breaches.push_back(
          fmt::format("it is not in the baseline, whose `{}` is not here; if that is its old name or path, its span "
                      "has not been compared",
                      *study.possible_earlier_name));
    }
    if (const double parallelism = study.widest().parallelism(); parallelism < limits.least_parallelism.value_or(0)) {
      study.breaches.push_back(fmt::format("the parallelism is {:.3f}, and the least allowed is {:g}", parallelism,
                                           limits.least_parallelism.value_or(0)));
    }
    holds = holds && study.breaches.empty();
  }
  return holds;
}

}  // namespace hopacsota::sim
