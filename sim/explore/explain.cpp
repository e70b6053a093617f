#include "sim/explore/explain.h"

#include <algorithm>

#include "os/stopwatch.h"
#include "sched/interrupt.h"
#include "sim/explore/difference.h"
#include "sim/explore/examination.h"
#include "sim/explore/shrink.h"

namespace hopacsota::sim {
namespace {

class Explainer {
 public:
  Explainer(const Subject& subject, const ExplainOptions& options)
      : subject_(with_vigil(subject, options.vigil)), options_(options), oracle_(subject_.oracle().outcome) {}

  Explanation explain(const sched::Policy& policy) {
    Explanation explanation = describe(policy);
    if (explanation.difference.empty() && policy.is_repeatable()) {
      needs_second_run_ = true;
      if (Explanation second = describe(policy); !second.difference.empty()) explanation = std::move(second);
    }
    if (explanation.difference.empty()) return explanation;
    if (std::string difference = oracle_difference(subject_, oracle_); !difference.empty()) {
      explanation.difference = std::move(difference);
      explanation.oracle_repeats = false;
      return explanation;
    }

    explanation.author = author_of(explanation);
    const std::string symptom = symptom_of(oracle_, explanation.outcome);
    const auto fails = [&](const sched::Policy& tried, sched::EventConsumer* events) {
      const sched::Outcome outcome = build(tried, events).outcome;
      return outcome != oracle_ && symptom_of(oracle_, outcome) == symptom;
    };
    const os::Stopwatch stopwatch;
    const auto must_stop = [&] {
      return explanation.is_cut_short =
                 stopwatch.seconds() >= options_.seconds || (options_.is_interrupted && options_.is_interrupted());
    };
    try {
      if (const auto shrunk = shrink(explanation.timeline, {fails, must_stop, policy.salt, options_.watch}))
        explanation.culprit = describe(*shrunk, policy.salt);
    } catch (const sched::Interrupted&) {
      // The schedule and its difference are worth showing without a culprit.
      explanation.is_cut_short = true;
    }
    return explanation;
  }

 private:
  sched::Execution build(const sched::Policy& policy, sched::EventConsumer* events = nullptr) const {
    const Trial trial = subject_.begin_trial();
    if (needs_second_run_) trial(policies::depart(policy.salt, {}), nullptr);
    return trial(policy, events);
  }

  std::optional<Author> author_of(const Explanation& explanation) const {
    const std::optional<Divergence> divergence = divergence_of(oracle_, explanation.outcome);
    if (!divergence || divergence->member == &sched::Outcome::diagnostics) return explanation.timeline.stop;
    return options_.author_of ? options_.author_of(oracle_, *divergence) : std::nullopt;
  }

  Explanation describe(const sched::Policy& policy) const {
    TimelineWriter writer(policy.mode == sched::Policy::Mode::simulation);
    const auto [outcome, statistics] = build(policy, &writer);
    return {policy.spelling,
            outcome.status,
            statistics.coverage,
            std::move(writer).take(),
            first_difference({"inline", oracle_}, {policy.spelling, outcome}),
            needs_second_run_,
            std::nullopt,
            true,
            oracle_.status,
            std::nullopt,
            false,
            oracle_,
            outcome};
  }

  Culprit describe(const Shrunk& shrunk, std::uint64_t seed) const {
    TimelineWriter writer(true);
    std::vector<std::pair<std::size_t, std::uint32_t>> passed_over;
    const sched::Policy policy = steer(seed, [&](const policies::Decision& decision) -> std::size_t {
      if (passed_over.size() == shrunk.departures.size()) return decision.usual;
      const policies::Departure& next = shrunk.departures[passed_over.size()];
      if (next.phase != decision.phase || next.decision != decision.number) return decision.usual;
      passed_over.emplace_back(writer.cut(), decision.choices.at(decision.usual).identity);
      return std::min<std::size_t>(next.choice, decision.choices.size() - 1);
    });
    const sched::Outcome outcome = build(policy, &writer).outcome;

    Culprit culprit{policies::depart(seed, shrunk.departures).spelling,
                    std::move(writer).take(),
                    {},
                    shrunk.is_fewest,
                    shrunk.tries,
                    first_difference({"inline", oracle_}, {"this schedule", outcome}),
                    outcome};
    const std::vector<Timeline::Body>& bodies = culprit.timeline.bodies;
    for (const auto& [turn, identity] : passed_over) {
      const std::size_t body = std::ranges::find(bodies, identity, &Timeline::Body::identity) - bodies.begin();
      culprit.departures.push_back({turn, body});
    }
    return culprit;
  }

  Subject subject_;
  const ExplainOptions& options_;
  sched::Outcome oracle_;
  bool needs_second_run_ = false;
};

}  // namespace

Explanation explain(const Subject& subject, const sched::Policy& policy, const ExplainOptions& options) {
  return Explainer(subject, options).explain(policy);
}

}  // namespace hopacsota::sim
