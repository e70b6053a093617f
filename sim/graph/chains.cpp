#include "sim/graph/chains.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <numeric>

#include "sim/graph/what_if.h"

namespace hopacsota::sim {
namespace {

constexpr std::size_t origins_per_technique = 3;
/// Advice has to take more than one part in this many off the span.
constexpr Cost least_gain = 1000;
/// All the trials of a study together simulate about this many segments, but there is always one.
constexpr std::size_t segment_budget = 3'000'000;

/// What the bodies of one origin mean to a path.
struct Stake {
  OriginIndex origin;
  std::size_t bodies = 0;
  Cost cost = 0;
  /// How long the path waited for them to end.
  Cost awaited = 0;
  /// The most by which the path could be shorter if one had started with its stage.
  Cost late = 0;

  Cost promise(Technique::Change change) const {
    return change == Technique::Change::split ? cost : change == Technique::Change::no_wait ? awaited : late;
  }
};

/// In the order that the path first meets them.
std::vector<Stake> stakes_in(const Shape& shape, const Schedule& unlimited) {
  std::vector<Stake> stakes;
  tsl::robin_map<OriginIndex, std::size_t> positions;
  tsl::robin_set<BodyIndex> bodies;
  std::vector<Cost> stage_starts{0};
  std::partial_sum(unlimited.stage_lengths.begin(), unlimited.stage_lengths.end(), std::back_inserter(stage_starts));
  const std::vector<Cause> path = critical_path(shape, unlimited);
  for (std::size_t step = 0; step < path.size(); ++step) {
    const auto [body, segment] = path[step];
    const auto [position, is_new] = positions.try_emplace(shape.origin(body), stakes.size());
    if (is_new) stakes.push_back({shape.origin(body)});
    Stake& stake = stakes[position->second];
    const Life& life = unlimited.lives[body];
    stake.bodies += bodies.insert(body).second ? 1 : 0;
    stake.cost += shape.segment_cost(body, segment);
    if (segment == 0) {
      stake.late = std::max(stake.late,
                            std::min(life.start - stage_starts[life.stage], stage_starts[life.stage + 1] - life.start));
    }
    const bool wakes_the_next =
        segment == shape.references(body).size() && step + 1 < path.size() && path[step + 1].segment > 0;
    if (wakes_the_next) stake.awaited += life.end - life.start;
  }
  return stakes;
}

Chain chain_of(const std::vector<Stake>& stakes, const std::vector<Origin>& origins) {
  Chain chain;
  for (const Stake& stake : stakes) {
    chain.span += stake.cost;
    chain.bodies += stake.bodies;
    if (stake.cost > 0) chain.links.push_back({origins[stake.origin], stake.bodies, stake.cost});
  }
  return chain;
}

/// A shape and its schedule with unlimited workers.
struct Variant {
  Shape shape;
  Schedule unlimited;
};

struct Trial {
  const Technique* technique;
  /// Null if the technique is wholesale.
  const Stake* stake;
  /// Among the trials of its technique.
  std::size_t rank;
};

class Adviser {
 public:
  Adviser(const TaskGraph& graph, const StudyOptions& options)
      : graph_(graph),
        options_(options),
        machine_{std::ranges::max(options.workers), options.priority, options.fork_cost, options.cutoff},
        trials_left_(std::max<std::size_t>(1, segment_budget / (graph.shape.segments() + 1))) {}

  std::vector<Chain> run(const Schedule& unlimited) {
    std::vector<Chain> chains;
    std::optional<Variant> best = advise(chains.emplace_back(), graph_.shape, unlimited);
    // An alternative has origins of its own, so the later chains cannot follow it.
    for (const Alternative& alternative : options_.alternatives) {
      Advice advice{alternative.id, alternative.advice, {}, false};
      simulate(alternative.shape, advice);
      if (advice.span < unlimited.makespan) chains[0].advice.push_back(std::move(advice));
    }
    while (best && chains.size() < options_.most_chains && trials_left_ > 0) {
      best = advise(chains.emplace_back(), best->shape, best->unlimited);
    }
    for (Chain& chain : chains) std::ranges::stable_sort(chain.advice, is_better);
    return chains;
  }

 private:
  /// By span: with few workers, most speedups differ only by the luck of the list order.
  static bool is_better(const Advice& left, const Advice& right) { return left.span < right.span; }

  bool applies(const Technique& technique, OriginIndex origin) const {
    const std::string& kind = graph_.origins[origin].kind;
    return std::ranges::count(technique.spared_kinds, kind) == 0 &&
           (technique.kinds.empty() || std::ranges::count(technique.kinds, kind) > 0);
  }

  /// The most promising first.
  std::vector<Trial> plan(const std::vector<Stake>& stakes) const {
    std::vector<Trial> trials;
    for (const Technique& technique : options_.techniques) {
      std::vector<const Stake*> fitting;
      for (const Stake& stake : stakes) {
        if (stake.promise(technique.change) > 0 && applies(technique, stake.origin)) fitting.push_back(&stake);
      }
      std::ranges::stable_sort(fitting, std::greater(),
                               [&](const Stake* stake) { return stake->promise(technique.change); });
      fitting.resize(std::min(fitting.size(), technique.is_wholesale ? 1 : origins_per_technique));
      for (std::size_t rank = 0; rank < fitting.size(); ++rank) {
        trials.push_back({&technique, technique.is_wholesale ? nullptr : fitting[rank], rank});
      }
    }
    std::ranges::stable_sort(trials, {}, &Trial::rank);
    trials.resize(std::min(trials.size(), trials_left_));
    return trials;
  }

  Shape apply(const Trial& trial, const Shape& shape, const Schedule& unlimited) const {
    const Selection is_selected = [&](OriginIndex origin) {
      return trial.stake == nullptr ? applies(*trial.technique, origin) : origin == trial.stake->origin;
    };
    constexpr std::size_t most_parts = 8;
    switch (trial.technique->change) {
      case Technique::Change::no_wait: return without_waiting_for(shape, is_selected);
      case Technique::Change::early_start: return with_early_start(shape, is_selected, unlimited.lives);
      default: return with_split(shape, is_selected, std::clamp<std::size_t>(machine_.workers, 2, most_parts));
    }
  }

  Schedule simulate(const Shape& shape, Advice& advice) const {
    Schedule unlimited = run_list_scheduler(shape, {}, Detail::everything);
    const Schedule limited = run_list_scheduler(shape, machine_, Detail::makespan, remaining_paths(shape, unlimited));
    advice.span = unlimited.makespan;
    advice.work = shape.work();
    advice.speedup = speedup(graph_.shape.work(), limited.makespan);
    return unlimited;
  }

  /// Fills in a chain, and returns the shape after its best advice, if any helps.
  std::optional<Variant> advise(Chain& chain, const Shape& shape, const Schedule& unlimited) {
    const std::vector<Stake> stakes = stakes_in(shape, unlimited);
    chain = chain_of(stakes, graph_.origins);
    std::optional<Variant> best;
    for (const Trial& trial : plan(stakes)) {
      --trials_left_;
      const Technique& technique = *trial.technique;
      Advice advice{technique.id, technique.advice,
                    trial.stake == nullptr ? Origin{} : graph_.origins[trial.stake->origin],
                    technique.is_simulated_only};
      if (technique.spelling) advice.spelling = technique.spelling(advice.origin);
      Variant variant{apply(trial, shape, unlimited), {}};
      variant.unlimited = simulate(variant.shape, advice);
      if (advice.span >= chain.span - chain.span / least_gain) continue;
      // The trials of a technique stand for each other: only its best is shown.
      const auto rival = std::ranges::find(chain.advice, advice.id, &Advice::id);
      if (!best || advice.span < best->unlimited.makespan) best = std::move(variant);
      if (rival == chain.advice.end()) {
        chain.advice.push_back(std::move(advice));
      } else if (is_better(advice, *rival)) {
        *rival = std::move(advice);
      }
    }
    return best;
  }

  const TaskGraph& graph_;
  const StudyOptions& options_;
  Machine machine_;
  std::size_t trials_left_;
};

}  // namespace

std::vector<Cause> critical_path(const Shape& shape, const Schedule& unlimited) {
  std::vector<Cause> path;
  for (Cause at = unlimited.last; at.body != Cause::none;) {
    path.push_back(at);
    const Cause cause = unlimited.causes[shape.first_segment(at.body) + at.segment];
    at = cause.body != Cause::none || at.segment == 0 ? cause : Cause{at.body, at.segment - 1};
  }
  std::ranges::reverse(path);
  return path;
}

std::vector<Chain> critical_chains(const TaskGraph& graph, const Schedule& unlimited, const StudyOptions& options) {
  return Adviser(graph, options).run(unlimited);
}

}  // namespace hopacsota::sim
