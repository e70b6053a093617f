#pragma once

#include "sched/queries/context.h"

namespace hopacsota::sched {

/// The untyped part of `Evaluation`.
class EvaluationBase {
 public:
  /// The effects of one type, in canonical order. Text is a `std::string`.
  template <class T>
  std::vector<T> effects() const {
    std::vector<T> found;
    for (const Effect& effect : effects_) {
      if constexpr (codec::Text<T>) {
        if (effect.channel == text_channel) found.emplace_back(effect.text);
      } else if (const auto* words = reinterpret_cast<const Word*>(effect.text.data());
                 effect.channel == typed_channel && from_word<EffectType>(words[0])->type == typeid(T)) {
        found.push_back(codec::decode<T>(words + 1));
      }
    }
    return found;
  }

  /// The first exception, cycle without a value, or limit in canonical order. The effects end there.
  const std::optional<Stop>& stop() const { return stop_; }
  /// What left a query, if that is the stop.
  std::exception_ptr exception() const;
  /// Why it stopped, and the calls that led there, in whole lines; or nothing.
  std::string error() const;

  /// For the gate. The prints are all effects, a typed one on a line of its own. The status is `ok`, `failed`, `cycle`,
  /// `too-deep`, `too-large` or `mismatch`, and the diagnostics are `error()`.
  Outcome outcome(std::string output) const;

 protected:
  EvaluationBase(std::vector<Effect> effects, std::optional<Stop> stop)
      : effects_(std::move(effects)), stop_(std::move(stop)) {}
  void require_result() const;
  /// Throws if it leaves out what the gate should compare.
  static std::string whole_text(codec::Shown shown);

 private:
  std::vector<Effect> effects_;
  std::optional<Stop> stop_;
};

/// What a query gave as the root of a run. It refers to the engine and to the queries.
template <class Result>
class Evaluation : public EvaluationBase {
 public:
  Evaluation(std::vector<Effect> effects, std::optional<Stop> stop, const Result* result)
      : EvaluationBase(std::move(effects), std::move(stop)), result_(result) {}

  /// If the run stopped, it throws the `exception()`, or else a `std::runtime_error` with the `error()`.
  const Result& result() const {
    require_result();
    return *result_;
  }

  using EvaluationBase::outcome;
  /// The output is the result as text.
  Outcome outcome() const {
    return outcome(stop() || std::is_empty_v<Result> ? "" : whole_text(codec::Shown().add(*result_)));
  }

 private:
  const Result* result_;
};

}  // namespace hopacsota::sched
