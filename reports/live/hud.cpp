#include "reports/live/hud.h"

#include <fmt/core.h>

#include "reports/format/prose.h"

namespace hopacsota::reports {

using sched::Event;

void Hud::consume(const Event& event) {
  if (event.type >= Event::Type::stepped) return;
  const std::lock_guard lock(mutex_);
  switch (event.type) {
    case Event::Type::phase_began: phase_ = event.text; break;
    case Event::Type::phase_ended: return clear();
    case Event::Type::restarted: filled_ = 0; break;
    case Event::Type::queued: return move(event.body, Place::frontier);
    case Event::Type::dropped: return move(event.body, Place::elsewhere);
    case Event::Type::entered:
      if (workers_.size() <= event.worker) workers_.resize(event.worker + 1);
      workers_[event.worker] = {event.kind, event.key};
      return move(event.body, Place::elsewhere);
    case Event::Type::left:
      workers_[event.worker] = {};
      if (event.leave == sched::Leave::filled) ++filled_;
      if (event.leave == sched::Leave::parked) move(event.body, Place::parked);
      break;
    default: break;
  }
}

void Hud::move(sched::BodyId body, Place place) {
  const auto index = static_cast<std::size_t>(body);
  if (places_.size() <= index) places_.resize(index + 1);
  const Place before = std::exchange(places_[index], place);
  frontier_ += static_cast<int>(place == Place::frontier) - static_cast<int>(before == Place::frontier);
  parked_ += static_cast<int>(place == Place::parked) - static_cast<int>(before == Place::parked);
  widest_frontier_ = std::max(widest_frontier_, frontier_);
  most_parked_ = std::max(most_parked_, parked_);
}

/// Kinds need not outlive their phase.
void Hud::clear() {
  std::ranges::fill(workers_, Worker{});
  places_.clear();
  frontier_ = parked_ = 0;
}

std::vector<std::string> Hud::lines() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> lines = {fmt::format("{}: frontier {}, cells filled {}, waiters parked {}", phase_,
                                                grouped(frontier_), grouped(filled_), grouped(parked_))};
  for (const Worker& worker : workers_) {
    std::string& line = lines.emplace_back(fmt::format("  worker {}: ", lines.size() - 1));
    if (worker.kind == nullptr) {
      line += "idle";
    } else {
      const sched::Description body = worker.kind->describe(worker.key);
      line += fmt::format("{} {}  {}", worker.kind->name(), body.name, body.position);
    }
  }
  return lines;
}

std::string Hud::summary() const {
  const std::lock_guard lock(mutex_);
  return fmt::format("{} filled on {}; at most {} in the frontier and {} parked\n", counted(filled_, "cell"),
                     counted(workers_.size(), "worker"), grouped(widest_frontier_), grouped(most_parked_));
}

}  // namespace hopacsota::reports
