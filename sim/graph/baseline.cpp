#include "sim/graph/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace hopacsota::sim {
namespace {

/// A suite may list a program under several settings.
const EarlierStudy* namesake_of(const Study& study, std::span<const EarlierStudy> baseline) {
  const auto has_settings = [&](const EarlierStudy& earlier) {
    return earlier.name == study.name && std::ranges::is_permutation(earlier.settings, study.settings);
  };
  if (const auto same = std::ranges::find_if(baseline, has_settings); same != baseline.end()) return &*same;
  if (std::ranges::count(baseline, study.name, &EarlierStudy::name) != 1) return nullptr;
  return &*std::ranges::find(baseline, study.name, &EarlierStudy::name);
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
  const Study* first_built = nullptr;
  bool has_match = false;
  for (Study& study : studies) {
    if (study.status != "ok") continue;
    if (first_built == nullptr) first_built = &study;
    const bool is_only = studies.size() == 1 && baseline.size() == 1;
    if (const EarlierStudy* earlier = is_only ? baseline.data() : namesake_of(study, baseline)) {
      study.earlier = comparison_of(study, *earlier);
      has_match = true;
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
    if (const double parallelism = study.widest().parallelism(); parallelism < limits.least_parallelism.value_or(0)) {
      study.breaches.push_back(fmt::format("the parallelism is {:.3f}, and the least allowed is {:g}", parallelism,
                                           limits.least_parallelism.value_or(0)));
    }
    holds = holds && study.breaches.empty();
  }
  return holds;
}

}  // namespace hopacsota::sim
