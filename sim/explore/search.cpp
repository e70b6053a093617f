#include "sim/explore/search.h"

#include <utility>

#include "sim/subjects/vigil.h"

namespace hopacsota::sim {

Search::Search(Cost measure, std::uint64_t bound, std::uint64_t seed)
    : measure_(measure),
      bound_(bound),
      policy_(steer(seed, [this](const policies::Decision& decision) { return decide(decision); })) {}

std::size_t Search::decide(const policies::Decision& decision) {
  const sched::Choices& choices = decision.choices;
  // Only a workload that is no function of its schedule offers other options on a path that it has taken before.
  if (depth_ < path_.size() && path_[depth_].size != choices.size()) path_.resize(depth_);
  if (depth_ == path_.size()) {
    const std::size_t free = measure_ == Cost::departures ? decision.usual : choices.previous.value_or(choices.size());
    path_.push_back({decision.phase, decision.number, choices.size(), decision.usual, free});
  }
  const Branch& branch = path_[depth_++];
  if (branch.has_price() && branch.tried > 0) ++spent_;
  return branch.choice();
}

std::vector<policies::Departure> Search::departures() const {
  std::vector<policies::Departure> departures;
  for (std::size_t index = 0; index < depth_; ++index) {
    const Branch& branch = path_[index];
    if (branch.choice() != branch.usual) departures.push_back({branch.phase, branch.number, branch.choice()});
  }
  return departures;
}

bool Search::advance() {
  path_.resize(std::exchange(depth_, 0));
  for (std::uint64_t spent = std::exchange(spent_, 0); !path_.empty(); path_.pop_back()) {
    Branch& branch = path_.back();
    if (branch.has_price() && branch.tried > 0) --spent;
    if (branch.has_price() && spent == cost_) {
      has_dearer_ = true;
    } else if (++branch.tried < branch.size) {
      return true;
    }
  }
  return cost_++ < bound_ && std::exchange(has_dearer_, false);
}

}  // namespace hopacsota::sim
