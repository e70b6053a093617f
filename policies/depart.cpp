#include "policies/depart.h"

#include <fmt/core.h>

#include <map>

namespace hopacsota::policies {
namespace {

using Decide = std::function<std::size_t(const Decision&)>;

class Steered : public sched::Scheduler {
 public:
  explicit Steered(Decide decide) : decide_(std::move(decide)) {}

  void begin(std::string_view phase) override {
    phase_ = decisions_.try_emplace(std::string(phase), 0).first;
    away_.reset();
  }

  std::size_t choose(const sched::Choices& choices) override {
    const std::size_t canonical = choices.canonical().value_or(0);
    const std::size_t usual = held_by_away(choices).value_or(canonical);
    const std::size_t choice = decide_({phase_->first, phase_->second++, choices, usual});
    away_ = choice != canonical ? std::optional(choices.at(choice).worker) : std::nullopt;
    return choice;
  }

 protected:
  /// By phase, so far.
  const std::map<std::string, std::uint64_t>& decisions() const { return decisions_; }

 private:
  /// It need not have taken the last step: the engine gives the cursor time by itself.
  std::optional<std::size_t> held_by_away(const sched::Choices& choices) const {
    for (std::size_t index = 0; away_ && index < choices.held; ++index) {
      if (choices.at(index).worker == away_) return index;
    }
    return std::nullopt;
  }

  Decide decide_;
  /// Several runs may have one phase, and they share its count.
  std::map<std::string, std::uint64_t> decisions_;
  std::map<std::string, std::uint64_t>::iterator phase_;
  /// The worker that has left canonical order.
  std::optional<std::size_t> away_;
};

class Departing final : public Steered {
 public:
  Departing(std::string spelling, const std::vector<Departure>& departures)
      : Steered(std::bind_front(&Departing::decide, this)), spelling_(std::move(spelling)) {
    for (const Departure& departure : departures) {
      if (!pending_.try_emplace({departure.phase, departure.decision}, departure.choice).second) {
        complaint_ = fmt::format("it names decision {} of `{}` twice", departure.decision, departure.phase);
      }
    }
  }

  void end() override {
    if (complaint_.empty() && !pending_.empty()) complaint_ = why_unreached(pending_.begin()->first);
    if (complaint_.empty()) return;
    throw sched::NoSuchSchedule(fmt::format("`{}` is no schedule of this build: {}", spelling_, complaint_));
  }

 private:
  using Place = std::pair<std::string, std::uint64_t>;

  std::size_t decide(const Decision& decision) {
    const auto departure = pending_.extract({decision.phase, decision.number});
    if (!departure) return decision.usual;
    if (departure.mapped() < decision.choices.size()) return departure.mapped();
    if (complaint_.empty()) {
      complaint_ = fmt::format("decision {} of `{}` has the options 0 to {}, and not {}", decision.number,
                               decision.phase, decision.choices.size() - 1, departure.mapped());
    }
    return decision.usual;
  }

  std::string why_unreached(const Place& place) const {
    const auto& [phase, number] = place;
    if (const auto made = decisions().find(phase); made != decisions().end()) {
      return fmt::format("`{}` has no decision {}; it has {}, counted from 0", phase, number, made->second);
    }
    std::string phases;
    for (const auto& [name, count] : decisions()) phases += (phases.empty() ? "" : ", ") + name;
    return fmt::format("it has no phase `{}`; it has {}", phase, phases.empty() ? "none" : phases);
  }

  std::string spelling_;
  std::map<Place, std::uint64_t> pending_;
  std::string complaint_;
};

}  // namespace

sched::Policy steer(std::uint64_t seed, Decide decide) {
  return {fmt::format("depart:{}", seed), sched::Policy::Mode::simulation, UINT32_MAX, seed,
          [decide = std::move(decide)] { return std::make_unique<Steered>(decide); }};
}

sched::Policy depart(std::uint64_t seed, std::vector<Departure> departures) {
  sched::Policy policy = steer(seed, nullptr);
  for (std::size_t index = 0; index < departures.size(); ++index) {
    const Departure& departure = departures[index];
    if (index == 0 || departure.phase != departures[index - 1].phase) policy.spelling += ":" + departure.phase;
    policy.spelling += fmt::format(":{}-{}", departure.decision, departure.choice);
  }
  policy.make_scheduler = [spelling = policy.spelling, departures = std::move(departures)] {
    return std::make_unique<Departing>(spelling, departures);
  };
  return policy;
}

}  // namespace hopacsota::policies
