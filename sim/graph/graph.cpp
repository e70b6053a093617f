#include "sim/graph/graph.h"

#include <fmt/core.h>

#include <array>
#include <tuple>
#include <utility>

namespace hopacsota::sim {

std::string_view spelling(Need need) {
  static constexpr std::array<std::string_view, 5> spellings = {"fork", "await", "expect", "announce", "trail"};
  return spellings[static_cast<std::size_t>(need)];
}

BodyIndex Shape::add_body(OriginIndex origin, Cost cost) {
  // Past this, a double no longer holds a cost exactly, and sums could wrap.
  constexpr Cost most_work = Cost{1} << 53;
  if (cost > most_work - work_) throw BadGraph(fmt::format("body {}: the costs add up to more than 2^53", size()));
  work_ += cost;
  bodies_.push_back({cost, references_.size(), 0, origin});
  return bodies_.size() - 1;
}

void Shape::add_reference(Reference reference) {
  references_.push_back(reference);
  ++bodies_.back().references;
}

bool TaskGraph::operator==(const TaskGraph& other) const {
  const auto own_parts = [](const TaskGraph& graph) {
    return std::tie(graph.shape, graph.origins, graph.unit, graph.settings, graph.keys, graph.counts,
                    graph.units_per_step);
  };
  return own_parts(*this) == own_parts(other) &&
         (whole_build && other.whole_build ? *whole_build == *other.whole_build : whole_build == other.whole_build);
}

std::string TaskGraph::describe(BodyIndex body) const {
  const std::string& name = origins[shape.origin(body)].name;
  return name.empty() ? fmt::format("body {}", body) : fmt::format("body {} ({})", body, name);
}

void TaskGraph::validate() const {
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    if (shape.origin(body) >= origins.size()) {
      throw BadGraph(fmt::format("body {} has origin {}, but there are {} origins, numbered from 0", body,
                                 shape.origin(body), origins.size()));
    }
    Cost offset = 0;
    bool has_announced = false;
    for (const Reference& reference : shape.references(body)) {
      if (reference.target >= shape.size()) {
        throw BadGraph(fmt::format("{} refers to body {}, but the last is body {}", describe(body), reference.target,
                                   shape.size() - 1));
      }
      if (reference.offset < offset || reference.offset > shape.cost(body)) {
        throw BadGraph(
            fmt::format("{} has a reference at offset {}, which is not between the one before it, {}, and its cost, {}",
                        describe(body), reference.offset, offset, shape.cost(body)));
      }
      if (reference.need == Need::announce && (reference.target != body || std::exchange(has_announced, true))) {
        throw BadGraph(describe(body) + " may announce only its own answer, and only once");
      }
      offset = reference.offset;
    }
  }
  for (std::size_t stage = 0; stage < shape.stages.size(); ++stage) {
    for (const BodyIndex root : shape.stages[stage].roots) {
      if (root >= shape.size()) {
        throw BadGraph(fmt::format("stage {} starts body {}, but there are {} bodies, numbered from 0", stage, root,
                                   shape.size()));
      }
    }
  }
}

}  // namespace hopacsota::sim
