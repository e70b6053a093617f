#include "policies/depart.h"

#include <fmt/core.h>

#include <map>

namespace hopacsota::policies {
namespace {

using Decide = std::function<std::size_t(const Decision&)>;

class Steered final : public sched::Scheduler {
 public:
  explicit Steered(Decide decide) : decide_(std::move(decide)) {}

  void begin(std::string_view phase) override {
    phase_ = decisions_.try_emplace(std::string(phase), 0).first;
    is_away_ = false;
  }

  std::size_t choose(const sched::Choices& choices) override {
    const std::size_t canonical = choices.canonical().value_or(0);
    const std::size_t usual = is_away_ ? choices.previous.value_or(canonical) : canonical;
    const std::size_t choice = decide_({phase_->first, phase_->second++, choices, usual});
    is_away_ = choice != canonical;
    return choice;
  }

 private:
  Decide decide_;
  /// Several runs may have one phase, and they share its count.
  std::map<std::string, std::uint64_t> decisions_;
  std::map<std::string, std::uint64_t>::iterator phase_;
  bool is_away_ = false;
};

}  // namespace

sched::Policy steer(std::uint64_t seed, Decide decide) {
  return {fmt::format("depart:{}", seed), sched::Policy::Mode::simulation, UINT32_MAX, seed,
          [decide = std::move(decide)] { return std::make_unique<Steered>(decide); }};
}

sched::Policy depart(std::uint64_t seed, std::vector<Departure> departures) {
  std::string spelling;
  std::map<std::string, std::map<std::uint64_t, std::uint64_t>> choices;
  for (std::size_t index = 0; index < departures.size(); ++index) {
    const Departure& departure = departures[index];
    if (index == 0 || departure.phase != departures[index - 1].phase) spelling += ":" + departure.phase;
    spelling += fmt::format(":{}-{}", departure.decision, departure.choice);
    choices[departure.phase][departure.decision] = departure.choice;
  }
  sched::Policy policy = steer(seed, [choices = std::move(choices)](const Decision& decision) -> std::size_t {
    const auto phase = choices.find(decision.phase);
    if (phase == choices.end()) return decision.usual;
    const auto found = phase->second.find(decision.number);
    return found != phase->second.end() && found->second < decision.choices.size() ? found->second : decision.usual;
  });
  policy.spelling += spelling;
  return policy;
}

}  // namespace hopacsota::policies
