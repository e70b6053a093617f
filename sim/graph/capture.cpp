#include "sim/graph/capture.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <chrono>

#include "sched/events.h"

namespace hopacsota::sim {
namespace {

using sched::Event;

class GraphBuilder final : public sched::EventConsumer {
 public:
  explicit GraphBuilder(const CaptureOptions& options) : options_(&options), unit_(options.unit) {}

  void consume(const Event& event) override {
    switch (event.type) {
      case Event::Type::restarted: *this = GraphBuilder(*options_); return pass_time(event.nanoseconds);
      case Event::Type::phase_began: return begin_phase(event);
      case Event::Type::phase_ended: return end_phase(event);
      case Event::Type::expanded: return expand(event);
      case Event::Type::merged_reference:
        return refer(event, index_of(event.other), event.need == sched::Need::await ? Need::await : Need::fork);
      case Event::Type::merged_announcement: return refer(event, open_.back(), Need::announce);
      case Event::Type::closed: spend(event); return open_.pop_back();
      default: return;
    }
  }

  TaskGraph finish(Cost nanoseconds) && {
    add_serial_stage("after " + phase_, nanoseconds);
    graph_.unit = unit_ == Unit::steps ? "steps" : time_unit;
    return std::move(graph_);
  }

 private:
  static constexpr BodyIndex none = UINT32_MAX;

  /// A body of the current phase. Its references arrive between those of the bodies under it.
  struct Draft {
    Origin origin;
    Cost cost = 0;
    std::vector<Reference> references = {};
    std::string key = {};
  };

  Draft& innermost() { return drafts_[open_.back() - graph_.shape.size()]; }

  BodyIndex& index_of(sched::BodyId id) {
    const auto number = static_cast<std::size_t>(id);
    if (number >= indices_.size()) indices_.resize(number + 1, none);
    return indices_[number];
  }

  void pass_time(Cost nanoseconds) { counted_until_ = nanoseconds; }

  void spend(const Event& event) {
    innermost().cost = std::max(innermost().cost, unit_ == Unit::steps ? event.cost.steps : event.cost.nanoseconds);
  }

  void refer(const Event& event, BodyIndex target, Need need) {
    spend(event);
    innermost().references.push_back({innermost().cost, target, need});
  }

  void expand(const Event& event) {
    const auto index = static_cast<BodyIndex>(graph_.shape.size() + drafts_.size());
    if (!open_.empty()) innermost().references.back().target = index;
    index_of(event.body) = index;
    open_.push_back(index);
    sched::Description description = event.kind->describe(event.key);
    drafts_.push_back(
        {{std::string(event.kind->name()), std::move(description.name), std::move(description.position)}});
    if (options_->wants_keys) drafts_.back().key = event.kind->describe_key(event.key);
  }

  void begin_phase(const Event& event) {
    phase_ = event.text;
    add_serial_stage("before " + phase_, event.nanoseconds);
  }

  void end_phase(const Event& event) {
    pass_time(event.nanoseconds);
    if (!drafts_.empty()) graph_.shape.stages.push_back({phase_, {static_cast<BodyIndex>(graph_.shape.size())}});
    for (Draft& draft : drafts_) add_body(draft);
    drafts_.clear();
    open_.clear();
  }

  void add_serial_stage(const std::string& name, Cost nanoseconds) {
    if (unit_ == Unit::steps || nanoseconds <= counted_until_) return;
    graph_.shape.stages.push_back({name, {static_cast<BodyIndex>(graph_.shape.size())}});
    Draft draft{{"serial", name, ""}, nanoseconds - counted_until_};
    add_body(draft);
  }

  void add_body(Draft& draft) {
    const Origin& own = draft.origin;
    const auto [origin, is_new] =
        origins_.try_emplace(own.kind + '\n' + own.name + '\n' + own.position, graph_.origins.size());
    if (is_new) graph_.origins.push_back(std::move(draft.origin));
    graph_.shape.add_body(origin->second, draft.cost);
    if (options_->wants_keys) graph_.keys.push_back(std::move(draft.key));
    for (const Reference& reference : draft.references) {
      if (reference.target != none) graph_.shape.add_reference(reference);
    }
  }

  const CaptureOptions* options_;
  Unit unit_;
  TaskGraph graph_;
  tsl::robin_map<std::string, OriginIndex> origins_;
  std::vector<BodyIndex> indices_;
  std::string phase_;
  std::vector<Draft> drafts_;
  std::vector<BodyIndex> open_;
  Cost counted_until_ = 0;
};

/// Whether each body counts. One that does not takes those below it along, and so does a stage that costs nothing.
std::vector<bool> counted_bodies(const TaskGraph& all, const CaptureOptions& options) {
  const Shape& shape = all.shape;
  const auto is_listed = [&](const std::vector<std::string>& list, const std::string& name) {
    return options.unit == Unit::steps && std::ranges::count(list, name) > 0;
  };
  const auto has_steps = [&](BodyIndex body) {
    return !is_listed(options.stepless_kinds, all.origins[shape.origin(body)].kind);
  };
  std::vector<bool> is_counted(shape.size());
  for (const Stage& stage : shape.stages) {
    const BodyIndex root = stage.roots[0];
    if (is_listed(options.stepless_phases, stage.name) || !has_steps(root)) continue;
    std::vector<BodyIndex> reached{root};
    is_counted[root] = true;
    Cost work = 0;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      work += shape.cost(reached[next]);
      for (const Reference& reference : shape.references(reached[next])) {
        if (reference.target < root || is_counted[reference.target] || !has_steps(reference.target)) continue;
        is_counted[reference.target] = true;
        reached.push_back(reference.target);
      }
    }
    for (const BodyIndex body : reached) is_counted[body] = work > 0;
  }
  return is_counted;
}

TaskGraph only(const TaskGraph& all, const std::vector<bool>& is_counted) {
  constexpr std::uint32_t absent = UINT32_MAX;
  std::vector<BodyIndex> bodies(all.shape.size(), absent);
  for (BodyIndex body = 0, kept = 0; body < bodies.size(); ++body) {
    if (is_counted[body]) bodies[body] = kept++;
  }
  std::vector<OriginIndex> origins(all.origins.size(), absent);
  TaskGraph graph{.shape = {}, .origins = {}, .unit = all.unit};
  for (BodyIndex body = 0; body < bodies.size(); ++body) {
    if (!is_counted[body]) continue;
    OriginIndex& origin = origins[all.shape.origin(body)];
    if (origin == absent) {
      origin = graph.origins.size();
      graph.origins.push_back(all.origins[all.shape.origin(body)]);
    }
    graph.shape.add_body(origin, all.shape.cost(body));
    if (!all.keys.empty()) graph.keys.push_back(all.keys[body]);
    for (const auto& [offset, target, need] : all.shape.references(body)) {
      if (is_counted[target]) graph.shape.add_reference({offset, bodies[target], need});
    }
  }
  for (const Stage& stage : all.shape.stages) {
    if (is_counted[stage.roots[0]]) graph.shape.stages.push_back({stage.name, {bodies[stage.roots[0]]}});
  }
  return graph;
}

Capture capture_once(const sched::Workload& workload, const CaptureOptions& options) {
  GraphBuilder builder(options);
  const auto start = std::chrono::steady_clock::now();
  Capture result{sched::execute(workload, options.policy, &builder), {}};
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  if (result.execution.outcome.status != "ok") return result;
  const TaskGraph all = std::move(builder).finish(elapsed.count());
  result.graph = only(all, counted_bodies(all, options));
  if (!options.weights) return result;
  const SerialWork serial = options.serial_work ? options.serial_work(result.execution) : SerialWork{};
  result.graph.whole_build = std::make_shared<const TaskGraph>(
      options.unit == Unit::steps ? whole_build_of(all, *options.weights, serial) : with_phases(all, *options.weights));
  return result;
}

}  // namespace

Capture capture(const sched::Workload& workload, const CaptureOptions& options) {
  Capture fastest = capture_once(workload, options);
  if (options.unit == Unit::steps || fastest.execution.outcome.status != "ok") return fastest;
  for (std::size_t round = 1; round < options.repeat; ++round) {
    Capture next = capture_once(workload, options);
    if (next.graph.shape.work() < fastest.graph.shape.work()) fastest = std::move(next);
  }
  return fastest;
}

}  // namespace hopacsota::sim
