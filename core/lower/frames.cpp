#include "core/lower/frames.h"

#include <algorithm>

namespace hopacsota::core::lowered {
namespace {

constexpr std::array sorts = {Sort::term, Sort::type};

template <class Levels>
void make_set(Levels& levels) {
  if (levels.size() < 2) return;
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
}

}  // namespace

Level Frames::fresh(Sort sort) {
  Level& end = at(current_).ends[sort];
  end = std::max(end, levels_[sort] + 1);
  return levels_[sort]++;
}

void Frames::open() {
  Scope& scope = scopes_.emplace_back();
  scope.parent = std::exchange(current_, static_cast<ScopeId>(scopes_.size() - 1));
  scope.bases = scope.ends = levels_;
}

ScopeId Frames::close() {
  Scope& scope = at(current_);
  Scope& parent = at(scope.parent);
  for (const Sort sort : sorts) {
    make_set(scope.captured[sort]);
    for (const Level level : scope.captured[sort]) {
      if (level < parent.bases[sort]) parent.captured[sort].push_back(level);
    }
  }
  levels_ = scope.bases;
  return std::exchange(current_, scope.parent);
}

void Frames::mention(Sort sort, std::uint32_t offset) {
  Scope& scope = at(current_);
  const Level level = *piece_.edit<Level>(offset);
  Levels& captured = scope.captured[sort];
  if (level < scope.bases[sort] && (captured.empty() || captured.back() != level)) captured.push_back(level);
  mentions_.push_back({current_, offset, sort});
}

std::vector<bool> Frames::mentioned_terms(std::size_t mentions, Level first, std::size_t count) const {
  std::vector<bool> is_mentioned(count);
  for (const Mention& mention : std::span(mentions_).subspan(mentions)) {
    const Level level = *piece_.edit<Level>(mention.offset);
    if (mention.sort == Sort::term && level >= first && level - first < count) is_mentioned[level - first] = true;
  }
  return is_mentioned;
}

std::uint32_t Frames::slot(const Scope& scope, Sort sort, Level level) {
  const Levels& captured = scope.captured[sort];
  if (level >= scope.bases[sort]) return static_cast<std::uint32_t>(captured.size()) + level - scope.bases[sort];
  return static_cast<std::uint32_t>(std::lower_bound(captured.begin(), captured.end(), level) - captured.begin());
}

bool Frames::pass_captures_up(const Site& site) {
  if (site.from == site.to) return false;
  bool grew = false;
  Scope& from = at(site.from);
  for (const Sort sort : sorts) {
    Levels& captured = from.captured[sort];
    for (const Level level : at(site.to).captured[sort]) {
      const auto place = std::lower_bound(captured.begin(), captured.end(), level);
      if (level >= from.bases[sort] || (place != captured.end() && *place == level)) continue;
      captured.insert(place, level);
      grew = true;
    }
  }
  return grew;
}

void Frames::fill(const Site& site) {
  const Scope& to = at(site.to);
  BySort<std::uint32_t> counts;
  for (const Sort sort : sorts) {
    const Levels& captured = to.captured[sort];
    counts[sort] = static_cast<std::uint32_t>(captured.size());
    if (site.blanks.captures[sort] == nowhere || captured.empty()) continue;
    const std::uint32_t list = piece_.reserve<std::uint32_t>(captured.size());
    auto* slots = piece_.edit<std::uint32_t>(list);
    for (const Level level : captured) *slots++ = slot(at(site.from), sort, level);
    *piece_.edit<List<std::uint32_t>>(site.blanks.captures[sort]) = {list, counts[sort]};
  }
  if (site.blanks.frame != nowhere) {
    *piece_.edit<FrameSize>(site.blanks.frame) = {counts.terms + to.ends.terms - to.bases.terms,
                                                  counts.types + to.ends.types - to.bases.types};
  }
  if (site.blanks.counts != nowhere) {
    auto* numbers = piece_.edit<std::uint32_t>(site.blanks.counts);
    numbers[0] = counts.terms;
    numbers[1] = counts.types;
  }
}

void Frames::finish(bool has_recursion) {
  for (bool grew = has_recursion; grew;) {
    grew = false;
    for (const Site& site : sites_) grew |= pass_captures_up(site);
  }
  for (const Site& site : sites_) fill(site);
  for (const Mention& mention : mentions_) {
    Level& level = *piece_.edit<Level>(mention.offset);
    level = slot(at(mention.scope), mention.sort, level);
  }
}

}  // namespace hopacsota::core::lowered
