// Any run is the canonical schedule with a list of departures. Those are removed in runs that halve in length (delta
// debugging), which ends in a list from which no single one can go. That need not be the shortest, so last, every
// schedule with fewer is tried, as far as the budget goes.

#include "sim/threads/shrink.h"

#include <algorithm>

namespace hopacsota::sim {
namespace {

using Departures = std::vector<threads::Departure>;
using threads::Turn;

Departures departures_in(const Observation& run) {
  Departures departures;
  for (const Turn& turn : run.turns) {
    if (turn.sort == Turn::Sort::departure) departures.push_back(turn.move);
  }
  return departures;
}

ThreadSchedule departing(Departures departures) {
  return {.strategy = threads::Strategy::depart, .departures = std::move(departures)};
}

class ThreadShrinker {
 public:
  ThreadShrinker(const Experiment& experiment, const Observation& failing, const std::function<bool()>& must_stop)
      : experiment_(experiment), failing_(failing), must_stop_(must_stop) {}

  std::optional<ShrunkThreads> shrink() && {
    if (!keep_if_failing(departures_in(failing_))) return std::nullopt;
    for (std::size_t before = SIZE_MAX; best_.size() < before;) {
      before = best_.size();
      for (std::size_t length = best_.size(); length > 0; length /= 2) remove_runs_of(length);
    }
    constexpr std::uint64_t most_searched = 3'000;
    last_try_ = tries_ + most_searched;
    for (std::size_t count = 0; count < best_.size() && !is_cut_short_; ++count) search({}, count);
    return ShrunkThreads{departing(best_), !is_cut_short_, tries_};
  }

 private:
  bool may_try() {
    is_cut_short_ |= tries_ >= last_try_ || must_stop_();
    return !is_cut_short_;
  }

  /// What is kept is the departures that were really made.
  bool keep_if_failing(Departures departures) {
    ++tries_;
    const Observation run = experiment_.run(departing(std::move(departures)), Experiment::Detail::turns);
    const bool fails_alike =
        experiment_.fault_in(run) == experiment_.fault_in(failing_) && run.exit.code == failing_.exit.code;
    if (fails_alike) best_ = departures_in(run);
    return fails_alike;
  }

  /// From the end, since taking a departure away changes what the later ones mean.
  void remove_runs_of(std::size_t length) {
    for (std::size_t end = best_.size(); end > 0 && may_try();
         end = std::min(end - std::min(end, length), best_.size())) {
      Departures fewer = best_;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(end - std::min(end, length)),
                  fewer.begin() + static_cast<std::ptrdiff_t>(end));
      keep_if_failing(std::move(fewer));
    }
  }

  /// Tries each way to add so many departures after these.
  bool search(Departures departures, std::size_t count) {
    if (!may_try()) return false;
    if (count == 0) return keep_if_failing(std::move(departures));
    ++tries_;
    const std::vector<Turn> turns = experiment_.run(departing(departures), Experiment::Detail::options).turns;
    is_cut_short_ |= turns.size() == decltype(threads::Block::turns)::capacity;
    std::uint64_t after = 0;
    for (const Turn& turn : turns) after = turn.sort == Turn::Sort::departure ? turn.steps : after;
    departures.emplace_back();
    return std::ranges::any_of(turns, [&](const Turn& turn) {
      departures.back() = turn.move;
      return turn.sort == Turn::Sort::option && turn.steps > after && !is_cut_short_ && search(departures, count - 1);
    });
  }

  const Experiment& experiment_;
  const Observation& failing_;
  const std::function<bool()>& must_stop_;
  Departures best_;
  std::uint64_t tries_ = 0;
  std::uint64_t last_try_ = UINT64_MAX;
  bool is_cut_short_ = false;
};

}  // namespace

std::optional<ShrunkThreads> shrink_threads(const Experiment& experiment, const Observation& failing,
                                            const std::function<bool()>& must_stop) {
  return ThreadShrinker(experiment, failing, must_stop).shrink();
}

}  // namespace hopacsota::sim
