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
    sched::BodyId id;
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
        {event.body, {std::string(event.kind->name()), std::move(description.name), std::move(description.position)}});
    if (options_->wants_keys) drafts_.back().key = event.kind->describe_key(event.key);
  }

  void begin_phase(const Event& event) {
    phase_ = event.text;
    add_serial_stage("before " + phase_, event.nanoseconds);
  }

  void end_phase(const Event& event) {
    pass_time(event.nanoseconds);
    const bool is_counted = unit_ != Unit::steps || std::ranges::count(options_->stepless_phases, phase_) == 0;
    if (is_counted && std::ranges::any_of(drafts_, &Draft::cost)) {
      graph_.shape.stages.push_back({phase_, {static_cast<BodyIndex>(graph_.shape.size())}});
      for (Draft& draft : drafts_) add_body(draft);
    } else {
      for (const Draft& draft : drafts_) index_of(draft.id) = none;
    }
    drafts_.clear();
    open_.clear();
  }

  void add_serial_stage(const std::string& name, Cost nanoseconds) {
    if (unit_ == Unit::steps || nanoseconds <= counted_until_) return;
    graph_.shape.stages.push_back({name, {static_cast<BodyIndex>(graph_.shape.size())}});
    Draft draft{sched::BodyId::none, {"serial", name, ""}, nanoseconds - counted_until_};
    add_body(draft);
  }

  void add_body(Draft& draft) {
    const auto& [kind, name, position] = draft.origin;
    const auto [origin, is_new] = origins_.try_emplace(kind + '\n' + name + '\n' + position, graph_.origins.size());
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

Capture capture_once(const sched::Workload& workload, const CaptureOptions& options) {
  GraphBuilder builder(options);
  const auto start = std::chrono::steady_clock::now();
  Capture result{sched::execute(workload, options.policy, &builder), {}};
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  if (result.execution.outcome.status == "ok") result.graph = std::move(builder).finish(elapsed.count());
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
