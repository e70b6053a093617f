// Shrinking a schedule, in four moves. Whatever is kept has been seen to fail.
//
// First, simulated workers follow the failing timeline, whatever policy made it: at each decision they take the body
// whose next step came soonest there. That gives the same schedule as a list of goals (see `goals.h`).
//
// A search for the shortest prefix of that list that still fails finds the last goal that matters. It is kept, and the
// search goes on before it, until those kept fail by themselves. So a long schedule takes a few dozen builds.
//
// Then departures are removed, in runs that halve in length (delta debugging). A decision's number changes when an
// earlier departure goes, so meanwhile each is held as what it meant: "when this body is about to take that step, run
// this other one". If many are left, the goals are put off for as long as they still fail, and that is shrunk too.
//
// That ends in a list from which no single departure can go, which need not be the shortest. So last, if the program is
// small, every schedule with fewer departures is tried.
//
// Builds are made two at a time on any machine, so that the result does not depend on its cores.

#include "sim/explore/shrink.h"

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "sim/explore/goals.h"
#include "sim/explore/search.h"

namespace hopacsota::sim {
namespace {

using policies::Decision;
using Decide = std::function<std::size_t(const Decision&)>;

constexpr std::uint64_t most_searched = 50'000;
/// With more ways to make a single departure, a search would not get far.
constexpr std::uint64_t most_searched_options = 2'000;

/// As many as a reader can follow.
constexpr std::size_t few_departures = 3;

struct Intent {
  /// The identity and the progress of the body that is passed over.
  std::pair<std::uint32_t, std::uint32_t> instead_of;
  std::uint32_t chosen;
};

/// One build.
struct Try {
  bool fails = false;
  std::vector<policies::Departure> departures = {};
  /// One for each departure.
  std::vector<Intent> intents = {};
  /// The choices that it did not take.
  std::uint64_t options = 0;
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
    const auto [canonical, followed] = both([&](std::size_t which) {
      return which == 0 ? build(follow(std::vector<Intent>())) : build(follow(failing), &course_);
    });
    if (followed.fails && failing.stop) last_mark_ = course_.now().marks + course_.now().marks / 8 + 16;
    if (followed.fails && can_shrink()) keep_needed_goals();
    while (best_ && remove_runs()) {
    }
    if (!needed_.empty() && best_->departures.size() > few_departures) postpone_goals();
    const bool is_fewest = (best_ && best_->departures.size() <= 1) ||
                           ((!best_ || canonical.options <= most_searched_options) && search());
    if (!best_) return std::nullopt;
    return Shrunk{best_->departures, is_fewest, tries_};
  }

 private:
  bool can_shrink() const { return best_->departures.size() > 1 && !task_.must_stop(); }

  Try build(const Decide& decide, Course* course = nullptr) const {
    Try made;
    Course own;
    if (course == nullptr) course = &own;
    const sched::Policy policy = steer(task_.seed, [&](const Decision& decision) {
      if (course->now().marks > last_mark_) throw std::runtime_error("the build is past the error");
      const std::size_t choice = decide(decision);
      made.options += decision.choices.size() - 1;
      if (choice != decision.usual) {
        const sched::Choices::Candidate usual = decision.choices.at(decision.usual);
        made.departures.push_back({decision.phase, decision.number, choice});
        made.intents.push_back({{usual.identity, usual.progress}, decision.choices.at(choice).identity});
      }
      return choice;
    });
    made.fails = task_.fails(policy, course);
    return made;
  }

  /// Makes the builds 0 and 1 side by side.
  std::array<Try, 2> both(const std::function<Try(std::size_t)>& make) {
    std::future<Try> second = std::async(std::launch::async | std::launch::deferred, make, 1);
    std::array<Try, 2> tries = {make(0), second.get()};
    for (const Try& made : tries) count(made);
    return tries;
  }

  void count(const Try& made) {
    ++tries_;
    if (made.fails && (!best_ || made.departures.size() < best_->departures.size())) best_ = made;
    if (task_.watch) task_.watch({tries_, best_ ? std::optional(best_->departures.size()) : std::nullopt});
  }

  /// Builds with the first goals of the failing schedule, and those that are known to be needed.
  Try pursue(std::size_t prefix, bool runs_on = false, Moment earliest = {}) const {
    std::vector<Goal> goals(course_.goals().begin(), course_.goals().begin() + static_cast<std::ptrdiff_t>(prefix));
    goals.insert(goals.end(), needed_.rbegin(), needed_.rend());
    for (Goal& goal : goals) goal.when = std::max(goal.when, earliest);
    Pursuit pursuit(course_, std::move(goals), runs_on);
    return build([&](const Decision& decision) { return pursuit.decide(decision); }, &pursuit);
  }

  void keep_needed_goals() {
    for (std::size_t end = course_.goals().size(); end > 0 && can_shrink();) {
      end = shortest_failing_prefix(end) - 1;
      needed_.push_back(course_.goals()[end]);
      const auto [returning, running_on] = both([&](std::size_t which) { return pursue(0, which == 1); });
      runs_on_ = running_on.fails;
      if (returning.fails || running_on.fails) break;
    }
  }

  /// The empty prefix passes, and that of `failing` goals fails. A goal that another needs is mostly just before it.
  std::size_t shortest_failing_prefix(std::size_t failing) {
    std::size_t passing = 0;
    std::size_t stride = needed_.empty() ? failing : 2;
    while (failing - passing > 1 && can_shrink()) {
      const std::size_t third = (failing - passing + 2) / 3;
      const std::size_t longer = failing - std::min(stride, third);
      const std::array prefixes = {std::max(passing + 1, longer - std::min({8 * stride, third, longer})), longer};
      const auto tries = both([&](std::size_t which) { return pursue(prefixes[which]); });
      if (tries[0].fails) {
        failing = prefixes[0];
      } else if (tries[1].fails) {
        std::tie(passing, failing) = std::pair(prefixes[0], prefixes[1]);
      } else {
        passing = prefixes[1];
      }
      stride = passing == 0 ? std::min(64 * stride, failing) : failing;
    }
    return failing;
  }

  /// The later the goals are pursued, the more of the way to them canonical order has gone by itself.
  void postpone_goals() {
    std::optional<Try> latest;
    std::size_t failing = needed_.back().when.marks;
    for (std::size_t passing = course_.now().marks; failing + 1 < passing && can_shrink();) {
      const std::size_t third = (passing - failing + 1) / 3;
      const std::array marks = {failing + third, passing - third};
      const auto tries = both([&](std::size_t which) { return pursue(0, runs_on_, {marks[which]}); });
      if (!tries[1].fails) passing = marks[tries[0].fails ? 1 : 0];
      for (const std::size_t which : {0, 1}) {
        if (tries[which].fails) std::tie(failing, latest) = std::pair(marks[which], tries[which]);
      }
    }
    if (!latest) return;
    const Try earlier = *std::exchange(best_, latest);
    while (remove_runs()) {
    }
    if (earlier.departures.size() < best_->departures.size()) best_ = earlier;
  }

  /// From the end, where removing changes the least. Returns whether any went.
  bool remove_runs() {
    const std::size_t before = best_->intents.size();
    for (std::size_t length = (before + 1) / 2; length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
      for (std::size_t end = best_->intents.size(); end > 0;) {
        if (!can_shrink()) return false;
        const auto tries = both([&, intents = best_->intents](std::size_t which) {
          std::vector<Intent> rest = intents;
          const auto last = rest.begin() + static_cast<std::ptrdiff_t>(end - std::min(end, which * length));
          rest.erase(last - std::min<std::ptrdiff_t>(last - rest.begin(), static_cast<std::ptrdiff_t>(length)), last);
          return rest.size() == intents.size() ? Try{} : build(follow(rest));
        });
        end = std::min(end - std::min(end, tries[0].fails ? length : 2 * length), best_->intents.size());
      }
    }
    return best_->intents.size() < before;
  }

  /// Returns whether no shorter schedule than the best is left untried.
  bool search() {
    Search search(Search::Cost::departures, best_ ? best_->departures.size() - 1 : UINT64_MAX, task_.seed);
    for (std::uint64_t searched = 0; searched < most_searched && !task_.must_stop(); ++searched) {
      const bool fails = task_.fails(search.policy(), nullptr);
      count({fails, search.departures()});
      if (fails || !search.advance()) return true;
    }
    return false;
  }

  const ShrinkTask& task_;
  Course course_;
  /// The latest first.
  std::vector<Goal> needed_;
  bool runs_on_ = false;
  /// A build that is well past the place where the failing one stopped is given up.
  std::size_t last_mark_ = SIZE_MAX;
  std::optional<Try> best_;
  std::uint64_t tries_ = 0;
};

}  // namespace

std::optional<Shrunk> shrink(const Timeline& failing, const ShrinkTask& task) { return Shrinker(task).run(failing); }

}  // namespace hopacsota::sim
