#include "sim/subjects/timeline.h"

#include <utility>

namespace hopacsota::sim {
namespace {

using sched::Event;

std::size_t index_of(sched::BodyId body) { return static_cast<std::size_t>(body); }

}  // namespace

void TimelineWriter::consume(const Event& event) {
  if (!timeline_.restart.empty()) return;
  switch (event.type) {
    case Event::Type::phase_began:
      timeline_.phases.push_back({std::string(event.text), {time_of(event), time_of(event)}});
      break;
    case Event::Type::phase_ended: timeline_.phases.back().time.end = time_of(event); break;
    case Event::Type::restarted: timeline_.restart = event.text; break;
    case Event::Type::claimed: return claimed(event);
    case Event::Type::entered:
      if (!timeline_.is_simulated) begin_turn(event);
      break;
    case Event::Type::stepped: return stepped(event);
    case Event::Type::left: return left(event);
    case Event::Type::merged_reference: call_ = event.kind->describe_call(event.site); break;
    case Event::Type::expanded: return expanded(event);
    case Event::Type::closed: return path_.pop_back();
    default: break;
  }
}

Timeline TimelineWriter::take() && {
  if (!path_.empty() && timeline_.restart.empty()) timeline_.stop = path_.back();
  return std::move(timeline_);
}

void TimelineWriter::expanded(const Event& event) {
  const Timeline::Body& body = timeline_.bodies[index_of(event.body)];
  path_.push_back({body.kind, body.description.name, body.description.position, path_.empty() ? "" : path_.back().name,
                   path_.empty() ? "" : call_});
}

std::size_t TimelineWriter::cut() {
  is_cut_ = true;
  return timeline_.turns.size();
}

void TimelineWriter::claimed(const Event& event) {
  timeline_.bodies.push_back({std::string(event.kind->name()), event.kind->describe(event.key), event.identity});
  seen_.push_back({event.kind, std::nullopt});
  Timeline::Turn* turn = event.other == sched::BodyId::none ? nullptr : open_turn(event.other);
  if (turn == nullptr) return;
  if (!timeline_.is_simulated) {
    turn->actions.push_back({sched::Operation::insert, seen_[index_of(event.other)].kind->describe_site(event.site)});
  }
  turn->actions.back().other = index_of(event.body);
}

void TimelineWriter::stepped(const Event& event) {
  const Timeline::Action action{event.operation, event.site == nullptr ? "" : event.kind->describe_site(event.site)};
  Timeline::Turn* turn = open_turn(event.body);
  if (std::exchange(is_cut_, false) || turn != &timeline_.turns.back()) {
    if (turn != nullptr) turn->next = action;
    turn = &begin_turn(event);
  }
  turn->actions.push_back(action);
  turn->time.end = ++steps_;
  turn->progress = event.progress + 1;
}

void TimelineWriter::left(const Event& event) {
  Timeline::Turn* turn = open_turn(event.body);
  if (turn == nullptr) return;
  turn->leave = event.leave;
  if (!timeline_.is_simulated) {
    turn->time.end = event.nanoseconds;
    turn->progress = event.progress;
  }
  if (event.other == sched::BodyId::none) return;
  if (!timeline_.is_simulated) turn->actions.push_back({sched::Operation::wait, event.kind->describe_site(event.site)});
  turn->actions.back().other = index_of(event.other);
}

Timeline::Turn& TimelineWriter::begin_turn(const Event& event) {
  seen_[index_of(event.body)].last_turn = timeline_.turns.size();
  return timeline_.turns.emplace_back(Timeline::Turn{
      timeline_.phases.size() - 1, event.worker, index_of(event.body), {time_of(event), time_of(event)}});
}

Timeline::Turn* TimelineWriter::open_turn(sched::BodyId body) {
  const std::optional<std::size_t> last = seen_[index_of(body)].last_turn;
  return last && !timeline_.turns[*last].leave ? &timeline_.turns[*last] : nullptr;
}

}  // namespace hopacsota::sim
