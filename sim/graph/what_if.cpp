#include "sim/graph/what_if.h"

namespace hopacsota::sim {

Shape without_waiting_for(const Shape& shape, const Selection& is_selected) {
  Shape result;
  result.stages = shape.stages;
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    result.add_body(shape.origin(body), shape.cost(body));
    for (Reference reference : shape.references(body)) {
      if (reference.need == Need::await && is_selected(shape.origin(reference.target))) reference.need = Need::expect;
      result.add_reference(reference);
    }
  }
  return result;
}

Shape with_early_start(const Shape& shape, const Selection& is_selected, std::span<const Life> lives) {
  Shape result = shape;
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    if (is_selected(shape.origin(body))) result.stages[lives[body].stage].roots.push_back(body);
  }
  return result;
}

Shape with_split(const Shape& shape, const Selection& is_selected, std::size_t parts) {
  Shape result;
  result.stages = shape.stages;
  std::vector<std::pair<OriginIndex, Cost>> helpers;
  for (BodyIndex body = 0; body < shape.size(); ++body) {
    const Cost divisor = shape.cost(body) >= parts && is_selected(shape.origin(body)) ? parts : 1;
    const Cost share = shape.cost(body) / divisor;
    const Cost kept = shape.cost(body) - share * (divisor - 1);
    const auto first_helper = static_cast<BodyIndex>(shape.size() + helpers.size());
    const auto refer_to_helpers = [&](Cost offset, Need need) {
      for (BodyIndex helper = 0; helper + 1 < divisor; ++helper) {
        result.add_reference({offset, first_helper + helper, need});
      }
    };
    helpers.insert(helpers.end(), divisor - 1, {shape.origin(body), share});
    result.add_body(shape.origin(body), kept);
    refer_to_helpers(0, Need::fork);
    for (const Reference& reference : shape.references(body)) {
      result.add_reference({reference.offset / divisor, reference.target, reference.need});
    }
    refer_to_helpers(kept, Need::await);
  }
  for (const auto& [origin, cost] : helpers) result.add_body(origin, cost);
  return result;
}

}  // namespace hopacsota::sim
