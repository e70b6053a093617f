#include "sim/graph/body_table.h"

#include <algorithm>

namespace hopacsota::sim {
namespace {

void find_parents(const Shape& shape, std::vector<BodyTable::Row>& rows) {
  std::vector<bool> is_met(shape.size());
  std::vector<std::pair<BodyIndex, std::size_t>> path;
  const auto meet = [&](BodyIndex body) {
    if (is_met[body]) return;
    is_met[body] = true;
    if (!path.empty()) rows[body].parent = path.back().first;
    path.emplace_back(body, 0);
  };
  for (const Stage& stage : shape.stages) {
    for (const BodyIndex root : stage.roots) {
      for (meet(root); !path.empty();) {
        const BodyIndex body = path.back().first;
        if (path.back().second < shape.references(body).size()) {
          const Reference& reference = shape.references(body)[path.back().second++];
          if (reference.need != Need::trail) meet(reference.target);
          continue;
        }
        path.pop_back();
        rows[body].inclusive_cost += shape.cost(body);
        if (!path.empty()) rows[path.back().first].inclusive_cost += rows[body].inclusive_cost;
      }
    }
  }
}

void keep_each_once(std::vector<BodyIndex>& bodies) {
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
}

}  // namespace

std::vector<bool> announcers_in(const Shape& shape) {
  std::vector<bool> announces(shape.size());
  for (BodyIndex body = 0; body < shape.size(); ++body)
    announces[body] = std::ranges::count(shape.references(body), Need::announce, &Reference::need) > 0;
  return announces;
}

BodyTable body_table_of(const TaskGraph& graph, std::span<const Cause> critical_path) {
  const Shape& shape = graph.shape;
  const std::vector<bool> announces = announcers_in(shape);
  std::vector<BodyTable::Row> rows(shape.size());
  find_parents(shape, rows);
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    BodyTable::Row& row = rows[body];
    row.origin = shape.origin(body);
    row.self_cost = shape.cost(body);
    row.is_annotated = announces[body] || row.parent;
    if (body < graph.keys.size()) row.key = graph.keys[body];
    for (const Reference& reference : shape.references(body)) {
      if (reference.need == Need::announce || reference.need == Need::trail) continue;
      const bool waits = reference.need == Need::await && !announces[reference.target];
      (waits ? row.waited_for : row.not_waited_for).push_back(reference.target);
    }
    keep_each_once(row.waited_for);
    keep_each_once(row.not_waited_for);
    std::erase_if(row.not_waited_for, [&](BodyIndex one) { return std::ranges::binary_search(row.waited_for, one); });
  }
  for (const BodyTable::Row& row : rows) {
    for (const BodyIndex awaited : row.waited_for) rows[awaited].is_annotated = false;
  }
  for (const Cause& segment : critical_path) rows[segment.body].is_critical = true;
  return {graph.origins, std::move(rows)};
}

}  // namespace hopacsota::sim
