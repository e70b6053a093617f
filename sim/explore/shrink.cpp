// Shrinking a schedule, in three moves.
//
// First, simulated workers follow the failing timeline, whatever policy made it: at each decision they take the body
// whose next step came soonest there. That gives the same schedule as a list of departures.
//
// Then departures are removed, in runs that halve in length (delta debugging). A decision's number changes when an
// earlier departure goes, so meanwhile each is held as what it meant: "when this body is about to take that step, run
// this other one". Whatever is kept has been seen to fail.
//
// That ends in a list from which no single departure can go, which need not be the shortest. So last, every schedule
// with fewer departures is tried, as far as the budget goes.

#include "sim/explore/shrink.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "sim/explore/search.h"

namespace hopacsota::sim {
namespace {

using policies::Decision;
using Decide = std::function<std::size_t(const Decision&)>;

constexpr std::uint64_t most_searched = 50'000;

struct Intent {
  /// The identity and the progress of the body that is passed over.
  std::pair<std::uint32_t, std::uint32_t> instead_of;
  std::uint32_t chosen;
};

struct Schedule {
  std::vector<policies::Departure> departures;
  /// One for each departure.
  std::vector<Intent> intents;
};

Decide follow(const Timeline& timeline) {
  std::unordered_map<std::uint32_t, std::vector<std::size_t>> turns;
  for (std::size_t index = 0; index < timeline.turns.size(); ++index) {
    turns[timeline.bodies[timeline.turns[index].body].identity].push_back(index);
  }
  return [&timeline, turns = std::move(turns)](const Decision& decision) {
    std::pair soonest{timeline.turns.size(), decision.usual};
    for (std::size_t index = 0; index < decision.choices.size(); ++index) {
      const sched::Choices::Candidate candidate = decision.choices.at(index);
      const auto own = turns.find(candidate.identity);
      if (own == turns.end()) continue;
      const auto turn = std::ranges::partition_point(
          own->second, [&](std::size_t one) { return timeline.turns[one].progress <= candidate.progress; });
      if (turn != own->second.end()) soonest = std::min(soonest, {*turn, index});
    }
    return soonest.second;
  };
}

Decide follow(const std::vector<Intent>& intents) {
  std::multimap<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> pending;
  for (const Intent& intent : intents) pending.emplace(intent.instead_of, intent.chosen);
  return [pending = std::move(pending)](const Decision& decision) mutable {
    const sched::Choices::Candidate usual = decision.choices.at(decision.usual);
    for (auto [intent, end] = pending.equal_range({usual.identity, usual.progress}); intent != end; ++intent) {
      for (std::size_t index = 0; index < decision.choices.size(); ++index) {
        if (decision.choices.at(index).identity != intent->second) continue;
        pending.erase(intent);
        return index;
      }
    }
    return decision.usual;
  };
}

class Shrinker {
 public:
  explicit Shrinker(const ShrinkTask& task) : task_(task) {}

  std::optional<Shrunk> run(const Timeline& failing) {
    if (adopt(follow(std::vector<Intent>()))) return Shrunk{{}, true, tries_};
    if (adopt(follow(failing))) {
      while (remove_runs()) {
      }
    }
    const bool is_fewest = search();
    if (!best_) return std::nullopt;
    return Shrunk{best_->departures, is_fewest, tries_};
  }

 private:
  /// Makes a schedule the best one, if it fails and is shorter.
  bool adopt(const Decide& decide) {
    Schedule schedule;
    const sched::Policy policy = policies::steer(task_.seed, [&](const Decision& decision) {
      const std::size_t choice = decide(decision);
      if (choice != decision.usual) {
        const sched::Choices::Candidate usual = decision.choices.at(decision.usual);
        schedule.departures.push_back({decision.phase, decision.number, choice});
        schedule.intents.push_back({{usual.identity, usual.progress}, decision.choices.at(choice).identity});
      }
      return choice;
    });
    ++tries_;
    if (!task_.fails(policy) || (best_ && schedule.intents.size() >= best_->intents.size())) return false;
    best_ = std::move(schedule);
    return true;
  }

  /// From the end, where removing changes the least. Returns whether any went.
  bool remove_runs() {
    const std::size_t before = best_->intents.size();
    for (std::size_t length = (before + 1) / 2; length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
      for (std::size_t end = best_->intents.size(); end > 0;) {
        if (task_.must_stop()) return false;
        const std::size_t begin = end - std::min(end, length);
        std::vector<Intent> rest = best_->intents;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(begin), rest.begin() + static_cast<std::ptrdiff_t>(end));
        adopt(follow(rest));
        end = std::min(begin, best_->intents.size());
      }
    }
    return best_->intents.size() < before;
  }

  /// Returns whether no shorter schedule than the best is left untried.
  bool search() {
    Search search(Search::Cost::departures, best_ ? best_->departures.size() - 1 : UINT64_MAX, task_.seed);
    for (std::uint64_t count = 0; count < most_searched && !task_.must_stop(); ++count) {
      ++tries_;
      if (task_.fails(search.policy())) {
        best_ = {search.departures(), {}};
        return true;
      }
      if (!search.advance()) return true;
    }
    return false;
  }

  const ShrinkTask& task_;
  std::optional<Schedule> best_;
  std::uint64_t tries_ = 0;
};

}  // namespace

std::optional<Shrunk> shrink(const Timeline& failing, const ShrinkTask& task) { return Shrinker(task).run(failing); }

}  // namespace hopacsota::sim
