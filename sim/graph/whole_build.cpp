#include "sim/graph/whole_build.h"

#include <algorithm>

namespace hopacsota::sim {
namespace {

Weight weight_of(const Weights& weights, const std::string& kind, const std::string& stage) {
  if (const auto row = std::ranges::find(weights.rows, kind, &Weight::kind); row != weights.rows.end()) return *row;
  const auto other = std::ranges::find(weights.rows, Weights::other, &Weight::kind);
  Weight weight = other != weights.rows.end() ? *other : Weight{.step = 1};
  weight.kind = kind;
  weight.phase = stage;
  return weight;
}

/// The bodies of a captured stage are numbered from its root up to the next stage's.
BodyIndex end_of_stage(const Shape& shape, std::size_t stage) {
  return stage + 1 < shape.stages.size() ? shape.stages[stage + 1].roots[0] : shape.size();
}

class Weigher {
 public:
  Weigher(const TaskGraph& steps, const Weights& weights)
      : steps_(steps.shape), weights_(weights), whole_{.shape = {}, .origins = steps.origins, .unit = weights.unit} {
    whole_.units_per_step = weights.units_per_step;
    for (Origin& origin : whole_.origins) origin.inlined.clear();
  }

  // The bodies keep their numbers, so those that are added come after them all.
  TaskGraph run(const SerialWork& serial) && {
    for (std::size_t stage = 0; stage < steps_.stages.size(); ++stage) add_bodies(stage);
    for (const Count& count : serial.before) add_serial(count);
    for (std::size_t stage = 0; stage < steps_.stages.size(); ++stage) add_merge(stage);
    for (const Count& count : serial.after) add_serial(count);
    return std::move(whole_);
  }

 private:
  /// Adds to the counts of a kind, and returns its weights.
  const Weight& tally(const Count& count, const std::string& stage) {
    std::vector<WeighedCount>& all = whole_.counts;
    auto known = std::ranges::find_if(all, [&](const WeighedCount& each) { return each.count.kind == count.kind; });
    if (known == all.end()) known = all.insert(known, {{count.kind}, weight_of(weights_, count.kind, stage)});
    known->count.steps += count.steps;
    known->count.bodies += count.bodies;
    known->count.references += count.references;
    return known->weight;
  }

  void add_bodies(std::size_t stage) {
    for (BodyIndex body = steps_.stages[stage].roots[0]; body < end_of_stage(steps_, stage); ++body) {
      Origin& origin = whole_.origins[steps_.origin(body)];
      const std::span<const Reference> references = steps_.references(body);
      const Weight& weight = tally({origin.kind, steps_.cost(body), 1, references.size()}, steps_.stages[stage].name);
      origin.phase = weight.phase;
      whole_.shape.add_body(steps_.origin(body), weight.of(steps_.cost(body), 1, references.size()));
      Cost made = 0;
      for (const Reference& reference : references)
        whole_.shape.add_reference({weight.of(reference.offset, 1, ++made), reference.target, reference.need});
    }
  }

  BodyIndex add_other(const Count& count, std::string name) {
    const Weight& weight = tally(count, count.kind);
    whole_.origins.push_back({count.kind, std::move(name), "", weight.phase});
    return whole_.shape.add_body(whole_.origins.size() - 1, weight.of(count.steps, count.bodies, count.references));
  }

  void add_serial(const Count& count) { whole_.shape.stages.push_back({count.kind, {add_other(count, count.kind)}}); }

  void add_merge(std::size_t stage) {
    const Stage& walked = steps_.stages[stage];
    Count count{std::string(Weights::merge)};
    const Weight weight = weight_of(weights_, count.kind, count.kind);
    std::vector<Reference> trail;
    BodyIndex unopened = walked.roots[0];
    for (std::vector<std::pair<BodyIndex, std::size_t>> path{{unopened++, 0}}; !path.empty();) {
      const auto [body, next] = path.back();
      if (next == steps_.references(body).size()) {
        trail.push_back({weight.of(0, count.bodies++, count.references), body, Need::trail});
        path.pop_back();
        continue;
      }
      ++path.back().second;
      ++count.references;
      if (steps_.references(body)[next].target == unopened) path.emplace_back(unopened++, 0);
    }
    whole_.shape.stages.push_back({walked.name, {walked.roots[0], add_other(count, "merge of " + walked.name)}});
    for (const Reference& reference : trail) whole_.shape.add_reference(reference);
  }

  const Shape& steps_;
  const Weights& weights_;
  TaskGraph whole_;
};

}  // namespace

TaskGraph whole_build_of(const TaskGraph& steps, const Weights& weights, const SerialWork& serial) {
  return Weigher(steps, weights).run(serial);
}

TaskGraph with_phases(TaskGraph times, const Weights& weights) {
  const Shape& shape = times.shape;
  for (std::size_t stage = 0; stage < shape.stages.size(); ++stage) {
    for (BodyIndex body = shape.stages[stage].roots[0]; body < end_of_stage(shape, stage); ++body) {
      Origin& origin = times.origins[shape.origin(body)];
      if (origin.phase.empty()) origin.phase = weight_of(weights, origin.kind, shape.stages[stage].name).phase;
    }
  }
  times.keys.clear();
  return times;
}

}  // namespace hopacsota::sim
