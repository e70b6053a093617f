#include "sim/explore/goals.h"

namespace hopacsota::sim {

void Course::consume(const sched::Event& event) {
  using Type = sched::Event::Type;
  if (has_restarted_) return;
  const auto body = static_cast<std::size_t>(event.body);
  const std::size_t other = event.other == sched::BodyId::none ? nobody : static_cast<std::size_t>(event.other);
  switch (event.type) {
    case Type::restarted: has_restarted_ = true; break;
    case Type::claimed:
      bodies_.push_back({{other, other == nobody ? phases_++ : bodies_[other].reach.references}, event.identity});
      return called(bodies_.back().claim, body);
    case Type::left: bodies_[body].waits_for = other; break;
    case Type::stepped: {
      Reach& reach = bodies_[body].reach;
      reach = event.operation == sched::Operation::refer ? Reach{reach.references + 1, 0}
                                                         : Reach{reach.references, reach.steps + 1};
      if (path_.empty() || path_.back() != body) goals_.push_back({now(), body, reach});
      break;
    }
    case Type::merged_reference:
      ++bodies_[body].merged_references;
      if (bodies_[other].claim.first != body) called({body, bodies_[body].merged_references}, other);
      break;
    case Type::expanded:
      ++marks_;
      path_.push_back(body);
      break;
    case Type::closed:
      ++marks_;
      path_.pop_back();
      break;
    default: break;
  }
}

void Pursuit::called(Call call, std::size_t callee) {
  const auto caller = there_.find(call.first);
  if (caller == there_.end()) return;
  const auto known = earlier_.callees().find({caller->second, call.second});
  if (known == earlier_.callees().end() || here_[known->second] != nobody) return;
  if (there_.emplace(callee, known->second).second) here_[known->second] = callee;
}

std::size_t Pursuit::decide(const policies::Decision& decision) {
  for (; next_ < wanted_.size() && now() >= wanted_[next_].when; ++next_) {
    if (const std::optional<std::size_t> choice = step_toward(wanted_[next_], decision.choices)) return *choice;
  }
  return runs_on_ && next_ == wanted_.size() ? decision.usual : decision.choices.canonical().value_or(decision.usual);
}

std::optional<std::size_t> Pursuit::step_toward(const Goal& goal, const sched::Choices& choices) const {
  std::size_t body = goal.body;
  Reach reach = goal.reach;
  while (here_[body] == nobody) {
    // Its claim is the step after the look-up.
    const Call claim = earlier_.bodies()[body].claim;
    if (claim.first == nobody) return std::nullopt;
    body = claim.first;
    reach = {claim.second, 1};
  }
  body = here_[body];
  if (bodies()[body].reach >= reach) return std::nullopt;
  // Bodies may wait for each other.
  for (std::size_t waits = 0; body != nobody && waits < bodies().size(); ++waits) {
    for (std::size_t index = 0; index < choices.size(); ++index) {
      if (choices.at(index).identity == bodies()[body].identity) return index;
    }
    body = bodies()[body].waits_for;
  }
  return std::nullopt;
}

}  // namespace hopacsota::sim
