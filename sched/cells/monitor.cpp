#include "sched/cells/monitor.h"

namespace hopacsota::sched {

std::uint64_t Monitor::elapsed() const {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - began_).count();
}

void Monitor::phase_began(std::string_view phase) {
  phase_began_ = elapsed();
  deliver(Event::Type::phase_began, phase);
}

void Monitor::phase_ended(std::string_view phase) {
  pass_on();
  is_shared_ = false;
  std::vector<PhaseTime>& phases = statistics_.phases;
  auto time = std::ranges::find(phases, phase, &PhaseTime::phase);
  if (time == phases.end()) time = phases.insert(time, {std::string(phase)});
  time->milliseconds += static_cast<double>(elapsed() - phase_began_) / 1e6;
  deliver(Event::Type::phase_ended, phase);
}

void Monitor::restarted(std::string_view cause) {
  ++statistics_.restarts[std::string(cause)];
  statistics_.steps = 0;
  bodies_.clear();
  cells_ = 0;
  deliver(Event::Type::restarted, cause);
}

void Monitor::claimed(Cell& cell) {
  // Consumers see the numbers in order.
  std::unique_lock lock(backlog_mutex_, std::defer_lock);
  if (is_on()) lock.lock();
  cell.id = static_cast<BodyId>(cells_.fetch_add(1, std::memory_order_relaxed));
  if (!is_on()) return;
  Event event{.type = Event::Type::claimed,
              .other = cell.claimer != nullptr ? cell.claimer->id : BodyId::none,
              .site = cell.claimed_at};
  post(cell, event);
}

void Monitor::expanded(const Cell& cell) {
  const std::string_view name = cell.kind().name();
  auto count = std::ranges::find_if(bodies_, [&](const auto& one) { return one.first.data() == name.data(); });
  if (count == bodies_.end()) count = bodies_.insert(count, {name, 0});
  ++count->second;
  send(cell, {.type = Event::Type::expanded});
}

void Monitor::closed(const Cell& cell) {
  statistics_.steps += cell.work.cost.steps;
  send(cell, {.type = Event::Type::closed, .cost = cell.work.cost});
}

Statistics Monitor::take_statistics() {
  for (const auto& [kind, count] : bodies_) statistics_.bodies[std::string(kind)] += count;
  statistics_.threads = std::max<std::size_t>(statistics_.threads, 1);
  return std::move(statistics_);
}

void Monitor::deliver(const Cell& body, Event event) {
  const std::lock_guard lock(backlog_mutex_);
  post(body, event);
}

void Monitor::post(const Cell& body, Event& event) {
  event.body = body.id;
  event.nanoseconds = elapsed();
  event.kind = &body.kind();
  event.key = body.key.words;
  event.identity = body.identity;
  is_shared_ ? backlog_.push_back(event) : events_->consume(event);
}

void Monitor::consume_backlog() {
  constexpr std::size_t longest_backlog = 65'536;
  std::unique_lock consuming(consumer_mutex_, std::try_to_lock);
  std::unique_lock lock(backlog_mutex_);
  if (!consuming) {
    if (backlog_.size() < longest_backlog) return;
    lock.unlock();
    consuming.lock();
    lock.lock();
  }
  consumed_.swap(backlog_);
  lock.unlock();
  for (const Event& event : consumed_) events_->consume(event);
  consumed_.clear();
}

void Monitor::deliver(Event::Type type, std::string_view text) {
  if (is_on()) events_->consume({.type = type, .nanoseconds = elapsed(), .text = text});
}

}  // namespace hopacsota::sched
