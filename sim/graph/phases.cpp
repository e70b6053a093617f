#include "sim/graph/phases.h"

#include <algorithm>
#include <map>

namespace hopacsota::sim {

std::vector<PhaseTotals> phases_of(const TaskGraph& graph, const Schedule& unlimited, std::span<const Cause> path) {
  const Shape& shape = graph.shape;
  std::map<std::string_view, PhaseTotals> by_name;
  // By the middle of its work, since a stage's root starts first and may do its own last.
  std::map<std::string_view, double> moments;
  const auto phase_of = [&](BodyIndex body) -> const std::string& { return graph.origins[shape.origin(body)].phase; };
  for (const Slice& slice : unlimited.slices) {
    const Cost cost = slice.end - slice.start;
    by_name[phase_of(slice.body)].work += cost;
    moments[phase_of(slice.body)] += static_cast<double>(cost) * static_cast<double>(slice.start + slice.end);
  }
  for (const auto [body, segment] : path) by_name[phase_of(body)].span += shape.segment_cost(body, segment);
  std::vector<PhaseTotals> phases;
  for (const auto& [name, totals] : by_name) {
    if (!name.empty() && totals.work > 0) phases.push_back({std::string(name), totals.work, totals.span});
  }
  std::ranges::stable_sort(
      phases, {}, [&](const PhaseTotals& phase) { return moments[phase.name] / static_cast<double>(phase.work); });
  return phases;
}

Cost serial_work_of(const Shape& shape, const Schedule& unlimited) {
  Cost serial = 0;
  std::vector<bool> trails(shape.size());
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    trails[body] = std::ranges::count(shape.references(body), Need::trail, &Reference::need) > 0;
    if (trails[body]) serial += shape.cost(body);
  }
  std::vector<std::pair<Cost, int>> changes;
  for (const Slice& slice : unlimited.slices) {
    if (!trails[slice.body]) changes.insert(changes.end(), {{slice.start, 1}, {slice.end, -1}});
  }
  std::ranges::sort(changes);
  int running = 0;
  Cost since = 0;
  for (const auto& [time, change] : changes) {
    if (running == 1) serial += time - since;
    running += change;
    since = time;
  }
  return serial;
}

}  // namespace hopacsota::sim
