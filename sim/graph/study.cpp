#include "sim/graph/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>
#include <utility>

#include "sim/graph/chains.h"
#include "sim/graph/phases.h"

namespace hopacsota::sim {
namespace {

[[noreturn]] void refuse(const TaskGraph& graph, const Stall& stall) {
  const std::string first = graph.describe(stall.body);
  if (stall.cycle.empty()) throw BadGraph(first + " never starts: no stage leads to it");
  constexpr std::size_t most_shown = 10;
  const std::size_t shown = std::min(stall.cycle.size() - 1, most_shown);
  std::string text = "a cycle: " + first;
  for (std::size_t step = 0; step < shown; ++step)
    text += fmt::format(" waits for {}, which", graph.describe(stall.cycle[step]));
  throw BadGraph(fmt::format("{}{} waits for {}", text, shown + 1 < stall.cycle.size() ? " in the end" : "", first));
}

struct Tally {
  std::size_t bodies = 0;
  Cost cost = 0;
  Cost largest = 0;

  void add(const Tally& other) { *this = {bodies + other.bodies, cost + other.cost, std::max(largest, other.largest)}; }
  Share of(Origin origin) const { return {std::move(origin), bodies, cost, largest}; }
};

void count_bodies(const TaskGraph& graph, const Schedule& unlimited, Study& study) {
  const Shape& shape = graph.shape;
  for (std::size_t stage = 0; stage < shape.stages.size(); ++stage) {
    study.stages.push_back({shape.stages[stage].name, 0, unlimited.stage_lengths[stage]});
  }
  std::vector<Tally> by_origin(graph.origins.size());
  Tally leaves;
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    const Tally one{1, shape.cost(body), shape.cost(body)};
    by_origin[shape.origin(body)].add(one);
    if (shape.is_leaf(body)) leaves.add(one);
    study.stages[unlimited.lives[body].stage].work += one.cost;
  }
  study.leaves = leaves.of({});

  std::map<std::string_view, Tally> by_kind;
  std::vector<OriginIndex> used;
  for (OriginIndex origin = 0; origin < by_origin.size(); ++origin) {
    if (by_origin[origin].bodies == 0) continue;
    by_kind[graph.origins[origin].kind].add(by_origin[origin]);
    used.push_back(origin);
  }
  for (const auto& [kind, tally] : by_kind) study.kinds.push_back(tally.of({std::string(kind), {}, {}}));

  std::ranges::sort(used, {}, [&](OriginIndex origin) { return std::pair(~by_origin[origin].cost, origin); });
  for (const OriginIndex origin : used) study.heaviest.push_back(by_origin[origin].of(graph.origins[origin]));
}

void count_by_kind(const TaskGraph& graph, const std::vector<Cause>& path, std::vector<Share>& kinds) {
  const Shape& shape = graph.shape;
  std::map<std::string_view, Share*> by_name;
  for (Share& kind : kinds) by_name[kind.origin.kind] = &kind;
  std::vector<Share*> by_origin;
  by_origin.reserve(graph.origins.size());
  for (const Origin& origin : graph.origins) by_origin.push_back(by_name[origin.kind]);
  for (const auto [body, segment] : path) by_origin[shape.origin(body)]->span += shape.segment_cost(body, segment);
  const std::vector<bool> announces = announcers_in(shape);
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    for (const Reference& reference : shape.references(body)) {
      if (reference.need == Need::announce || reference.need == Need::trail) continue;
      Share& kind = *by_origin[shape.origin(reference.target)];
      ++kind.references;
      if (reference.need == Need::await && !announces[reference.target]) ++kind.waits;
    }
  }
}

std::vector<double> frontier_of(const Schedule& unlimited) {
  constexpr std::size_t most_parts = 60;
  std::vector<double> widths(std::min<Cost>(most_parts, unlimited.makespan));
  const double scale = speedup(widths.size(), unlimited.makespan);
  for (const Slice& slice : unlimited.slices) {
    const double start = static_cast<double>(slice.start) * scale;
    const double end = static_cast<double>(slice.end) * scale;
    for (auto part = static_cast<std::size_t>(start); part < widths.size() && static_cast<double>(part) < end; ++part) {
      widths[part] += std::min(end, static_cast<double>(part + 1)) - std::max(start, static_cast<double>(part));
    }
  }
  return widths;
}

Prediction predict(const Study& study, std::size_t workers, const Schedule& schedule) {
  const auto count = static_cast<double>(workers);
  const double parallelism = study.parallelism();
  return {workers,
          schedule.makespan,
          speedup(study.work, schedule.makespan),
          count / (1 + (count - 1) / parallelism),
          std::min(count, parallelism),
          schedule.stage_lengths};
}

std::vector<Variation> variations_of(const Shape& shape, const Study& study, const StudyOptions& options,
                                     std::span<const Cost> levels) {
  std::vector<Priority> priorities = options.compared_priorities;
  std::vector<Cost> cutoffs = options.compared_cutoffs;
  if (priorities.size() < 2 && cutoffs.size() < 2) return {};
  if (priorities.empty()) priorities.push_back(options.priority);
  if (cutoffs.empty()) cutoffs.push_back(options.cutoff);
  std::vector<Variation> variations;
  for (const Priority priority : priorities) {
    for (const Cost cutoff : cutoffs) {
      variations.push_back({priority, cutoff});
      for (const std::size_t workers : options.workers) {
        const Machine machine{workers, priority, options.fork_cost, cutoff};
        variations.back().schedules.push_back(
            predict(study, workers, run_list_scheduler(shape, machine, Detail::makespan, levels)));
      }
    }
  }
  return variations;
}

SlicedSchedule timeline_of(const TaskGraph& graph, const Schedule& unlimited, std::size_t workers,
                           const Schedule& schedule) {
  // All of a body up to where the chain last leaves it has to run before the chain can go on.
  const Shape& shape = graph.shape;
  std::vector<Cost> critical_until(shape.size());
  for (const auto [body, segment] : critical_path(shape, unlimited)) {
    const auto references = shape.references(body);
    critical_until[body] = segment < references.size() ? references[segment].offset : shape.cost(body);
  }
  std::vector<Cost> done(shape.size());
  SlicedSchedule timeline{workers, schedule.makespan, {}, graph.origins};
  for (const Slice& slice : schedule.slices) {
    const Cost before = std::exchange(done[slice.body], done[slice.body] + slice.end - slice.start);
    const Cost critical =
        critical_until[slice.body] == shape.cost(slice.body) ? done[slice.body] : critical_until[slice.body];
    const Cost middle = slice.start + std::clamp(critical, before, done[slice.body]) - before;
    const OriginIndex origin = shape.origin(slice.body);
    if (slice.start < middle)
      timeline.entries.push_back({{slice.body, slice.worker, slice.start, middle}, origin, true});
    if (middle < slice.end) timeline.entries.push_back({{slice.body, slice.worker, middle, slice.end}, origin, false});
  }
  return timeline;
}

Study study_of(const TaskGraph& graph, const StudyOptions& options, bool is_whole_build) {
  const Shape& shape = graph.shape;
  const Schedule unlimited = run_list_scheduler(shape, {}, Detail::everything);
  if (unlimited.stall) refuse(graph, *unlimited.stall);
  auto chains = std::async(std::launch::async | std::launch::deferred,
                           [&] { return critical_chains(graph, unlimited, options); });

  Study study;
  study.unit = graph.unit;
  study.priority = options.priority;
  study.fork_cost = options.fork_cost;
  study.cutoff = options.cutoff;
  study.bodies = shape.size();
  study.work = shape.work();
  study.span = unlimited.makespan;
  count_bodies(graph, unlimited, study);
  const std::vector<Cause> path = critical_path(shape, unlimited);
  count_by_kind(graph, path, study.kinds);
  if (options.wants_bodies) study.table = body_table_of(graph, path);
  study.settings = graph.settings;
  if (is_whole_build) {
    study.phases = phases_of(graph, unlimited, path);
    study.serial_work = serial_work_of(shape, unlimited);
    study.counts = graph.counts;
  }
  study.frontier = frontier_of(unlimited);
  const std::vector<Cost> levels = remaining_paths(shape, unlimited);
  for (const std::size_t workers : options.workers) {
    const bool is_drawn = options.wants_timeline && workers == std::ranges::max(options.workers);
    const Schedule schedule = run_list_scheduler(shape, {workers, options.priority, options.fork_cost, options.cutoff},
                                                 is_drawn ? Detail::slices : Detail::makespan, levels);
    study.schedules.push_back(predict(study, workers, schedule));
    if (is_drawn) study.timeline = timeline_of(graph, unlimited, workers, schedule);
  }
  study.variations = variations_of(shape, study, options, levels);
  study.chains = chains.get();
  return study;
}

StudyOptions options_for(const TaskGraph& whole_build, StudyOptions options) {
  const auto scaled = [&](Cost cost, Cost most) {
    return std::min(cost, most / std::max<Cost>(whole_build.units_per_step, 1)) * whole_build.units_per_step;
  };
  // Every fork may pay it, and the clock must not wrap.
  constexpr Cost most_fork_cost = Cost{1} << 38;
  options.fork_cost = scaled(options.fork_cost, most_fork_cost);
  options.cutoff = scaled(options.cutoff, UINT64_MAX);
  for (Cost& cutoff : options.compared_cutoffs) cutoff = scaled(cutoff, UINT64_MAX);
  std::erase_if(options.alternatives, [](const Alternative& alternative) { return !alternative.whole_build; });
  for (Alternative& alternative : options.alternatives) alternative.shape = alternative.whole_build->shape;
  options.wants_bodies = false;
  options.most_chains = 1;
  return options;
}

}  // namespace

std::vector<Technique> general_techniques() {
  return {{"split", "split this body", Technique::Change::split},
          {"speculate", "start it speculatively", Technique::Change::early_start}};
}

double speedup(Cost work, Cost time) { return time == 0 ? 1 : static_cast<double>(work) / static_cast<double>(time); }

double StageTotals::parallelism() const { return speedup(work, span); }

double Study::parallelism() const { return speedup(work, span); }

std::size_t Study::most_workers() const { return std::ranges::max(schedules, {}, &Prediction::workers).workers; }

double Study::serial_share() const {
  return work == 0 ? 1 : static_cast<double>(serial_work) / static_cast<double>(work);
}

double Earlier::span_growth() const {
  return (static_cast<double>(now.span) - static_cast<double>(before.span)) /
         static_cast<double>(std::max<Cost>(before.span, 1));
}

Study study(const TaskGraph& graph, const StudyOptions& options) {
  Study study = study_of(graph, options, false);
  if (const TaskGraph* whole = graph.whole_build.get())
    study.whole_build = std::make_shared<Study>(study_of(*whole, options_for(*whole, options), true));
  return study;
}

}  // namespace hopacsota::sim
