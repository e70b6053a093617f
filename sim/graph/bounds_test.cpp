// What holds for every graph, tried on random ones.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>

#include "sim/graph/graph_files.h"
#include "sim/graph/study.h"

namespace hopacsota::sim {
namespace {

std::uint32_t below(std::uint32_t bound) { return *rc::gen::resize(100, rc::gen::inRange<std::uint32_t>(0, bound)); }

/// A body awaits only later ones, so there is no cycle. Those that nothing earlier refers to are roots.
TaskGraph random_graph() {
  TaskGraph graph;
  graph.origins = {{"method", "f", ""}, {"closure", "g", ""}, {"type", "t", ""}};
  std::vector<BodyIndex>& roots = graph.shape.stages.emplace_back().roots;
  const std::uint32_t size = 1 + below(25);
  std::vector<bool> is_reached(size);
  for (BodyIndex body = 0; body < size; ++body) {
    if (!is_reached[body]) roots.push_back(body);
    const std::uint32_t cost = below(20);
    graph.shape.add_body(below(3), cost);
    const std::uint32_t references = below(5);
    const std::uint32_t announcement = below(5);
    for (std::uint32_t made = 0, offset = 0; made < references; ++made) {
      offset += below(cost - offset + 1);
      const BodyIndex target = made == announcement ? body : below(size);
      is_reached[target] = true;
      const Need need = made == announcement ? Need::announce : target > body ? Need(below(3)) : Need::fork;
      graph.shape.add_reference({offset, target, need});
    }
  }
  graph.validate();
  return graph;
}

/// The model's definition, solved by lowering all times until nothing changes.
Cost span_by_definition(const Shape& shape) {
  constexpr Cost never = Cost{1} << 40;
  std::vector<Cost> starts(shape.size(), never);
  std::vector<Cost> answers(shape.size(), never);
  for (const BodyIndex root : shape.stages[0].roots) starts[root] = 0;
  Cost span = 0;
  for (std::size_t round = 0; round <= shape.segments(); ++round) {
    span = 0;
    for (BodyIndex body = 0; body < shape.size(); ++body) {
      Cost time = starts[body];
      std::uint32_t segment = 0;
      for (const Reference& reference : shape.references(body)) {
        time += shape.segment_cost(body, segment++);
        starts[reference.target] = std::min(starts[reference.target], time);
        if (reference.need == Need::announce) answers[body] = std::min(answers[body], time);
        if (reference.need == Need::await) time = std::max(time, answers[reference.target]);
      }
      time += shape.segment_cost(body, segment);
      answers[body] = std::min(answers[body], time);
      span = std::max(span, time);
    }
  }
  return span;
}

Priority random_priority() { return {Priority::Rule(below(5)), below(100)}; }

RC_GTEST_PROP(Bounds, TheSpanIsWhatTheModelDefines, ()) {
  const TaskGraph graph = random_graph();
  const Study found = study(graph);
  RC_ASSERT(found.span == span_by_definition(graph.shape));
  RC_ASSERT(found.chains[0].span == found.span);
}

RC_GTEST_PROP(Bounds, EveryGreedyScheduleLiesBetweenThem, ()) {
  const Study found = study(random_graph(), {{1, 2, 3, 8}, random_priority()});
  RC_ASSERT(found.schedules[0].makespan == found.work);
  for (const Prediction& schedule : found.schedules) {
    RC_ASSERT(schedule.makespan >= found.span);
    RC_ASSERT(schedule.makespan * schedule.workers >= found.work);
    RC_ASSERT(schedule.makespan * schedule.workers <= found.work + (schedule.workers - 1) * found.span);
  }
}

RC_GTEST_PROP(Bounds, ATimelineHoldsAllTheWorkAndNoWorkerDoesTwoThingsAtOnce, ()) {
  const Study found = study(
      random_graph(), {.workers = {3}, .priority = random_priority(), .cutoff = below(20), .wants_timeline = true});
  Cost busy = 0;
  std::map<std::uint32_t, Cost> free_from;
  for (const SlicedSchedule::Entry& entry : found.timeline.entries) {
    RC_ASSERT(entry.slice.worker < 3U);
    RC_ASSERT(entry.slice.start >= free_from[entry.slice.worker]);
    free_from[entry.slice.worker] = entry.slice.end;
    busy += entry.slice.end - entry.slice.start;
  }
  RC_ASSERT(busy == found.work);
}

RC_GTEST_PROP(GraphFiles, AGraphSurvivesBeingSaved, ()) {
  const TaskGraph graph = random_graph();
  RC_ASSERT(read_json_graph(json_text(graph)) == graph);
}

}  // namespace
}  // namespace hopacsota::sim
