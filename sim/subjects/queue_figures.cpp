#include "sim/subjects/queue_figures.h"

#include <algorithm>
#include <utility>

namespace hopacsota::sim {

void QueueCounter::consume(const sched::Event& event) {
  using Type = sched::Event::Type;
  const auto body = [&](sched::BodyId id) -> Body& { return bodies_[static_cast<std::size_t>(id)]; };
  switch (event.type) {
    case Type::restarted:
      bodies_.clear();
      queue_ = 0;
      break;
    case Type::phase_ended:
      for (Body& each : bodies_) unqueue(each);
      break;
    case Type::claimed: bodies_.push_back({event.other == sched::BodyId::none, true}); break;
    case Type::queued:
      body(event.body).is_queued = true;
      figures_.longest_queue = std::max(figures_.longest_queue, ++queue_);
      break;
    case Type::dropped: return unqueue(body(event.body));
    case Type::entered: return entered(body(event.body), event);
    case Type::left:
      if (event.leave == sched::Leave::called) {
        body(event.other).depth = body(event.body).depth + 1;
        body(event.other).may_be_deferred = false;
      }
      if (event.leave == sched::Leave::announced) body(event.body).may_be_deferred = true;
      break;
    default: break;
  }
}

void QueueCounter::entered(Body& body, const sched::Event& event) {
  if (std::exchange(body.may_be_deferred, false) && body.is_queued && !body.is_root) {
    body.depth = 1;
    if (!std::exchange(body.is_deferred, true)) ++figures_.deferred[std::string(event.kind->name())];
  }
  unqueue(body);
  figures_.deepest_nesting = std::max(figures_.deepest_nesting, body.depth);
}

void QueueCounter::unqueue(Body& body) {
  if (std::exchange(body.is_queued, false)) --queue_;
}

}  // namespace hopacsota::sim
