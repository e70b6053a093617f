// Each fault changes what the engine does. None touches an outcome or knows what the right one is.

#include "sim/subjects/faults.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "sim/subjects/injection.h"

namespace hopacsota::sim {
namespace {

using sched::Binding;
using sched::Cell;
using sched::Injection;

class EffectsInCompletionOrder final : public Injection {
  void run_began() override { ended_.clear(); }
  void body_ended(const Cell& cell) override { ended_.push_back(&cell); }

  void run_ended(sched::Merged<void>& merged) override {
    if (merged.stop) return;
    merged.effects.clear();
    for (const Cell* cell : ended_) {
      if (cell->binding.bound != cell) continue;
      for (const sched::Entry* entry = cell->first_entry; entry != nullptr; entry = entry->next) {
        if (const auto* effect = std::get_if<sched::Effect>(&entry->what)) merged.effects.push_back(*effect);
      }
    }
  }

  std::vector<const Cell*> ended_;
};

class FirstErrorByRace final : public Injection {
  void run_began() override { first_ = nullptr; }

  void body_ended(const Cell& cell) override {
    if (first_ == nullptr && cell.work.failure != nullptr) first_ = &cell;
  }

  void run_ended(sched::Merged<void>& merged) override {
    if (first_ == nullptr) return;
    sched::Stop stop{.failure = first_->work.failure.get()};
    for (const Cell* cell = first_; cell != nullptr; cell = cell->claimer) {
      stop.path.push_back({&cell->kind(), cell->key.words, cell->claimed_at});
    }
    std::ranges::reverse(stop.path);
    merged.stop = std::move(stop);
    merged.result = nullptr;
  }

  const Cell* first_ = nullptr;
};

class NamesFromFillCounter final : public Injection {
  void build_began() override {
    counters_.clear();
    numbers_.clear();
  }

  void body_ended(const Cell& cell) override {
    if (cell.claimer != nullptr && !numbers_.contains(&cell.binding))
      numbers_[&cell.binding] = counters_[&cell.kind()]++;
  }

  std::size_t number(const Binding& label, std::size_t /*met*/) override { return numbers_[&label]; }

  std::unordered_map<const sched::KindBase*, std::size_t> counters_;
  std::unordered_map<const Binding*, std::size_t> numbers_;
};

/// As if cells were recycled, so that a pending one still held the last answer of its kind.
class PendingReadAsFilled final : public Injection {
  void run_began() override { stale_.clear(); }

  void body_ended(const Cell& cell) override {
    if (cell.work.result != nullptr) stale_[&cell.kind()] = cell.work.answer;
  }

  std::optional<sched::Answer> read_pending(const Cell& cell) override {
    const auto stale = stale_.find(&cell.kind());
    if (cell.state() != Cell::State::running || stale == stale_.end()) return std::nullopt;
    return stale->second;
  }

  std::unordered_map<const sched::KindBase*, sched::Answer> stale_;
};

class KeyForgetsSharing final : public Injection {
  bool tells_namesakes_apart() const override { return false; }
};

class LostWakeUp final : public Injection {
  bool looks_before_parking() const override { return false; }
};

class CheckThenActClaim final : public Injection {
  bool claims_atomically() const override { return false; }
};

class InheritedDepth final : public Injection {
  std::size_t depth(const Cell& cell, std::size_t /*open*/) override {
    std::size_t depth = 0;
    const Cell* caller = cell.claimer;
    for (; caller != nullptr && !depths_.contains(caller); caller = caller->claimer) ++depth;
    return depths_[&cell] = caller == nullptr ? depth : depths_[caller] + depth + 1;
  }

  void run_began() override { depths_.clear(); }

  std::unordered_map<const Cell*, std::size_t> depths_;
};

class UnlistedHits final : public Injection {
  bool lists_hits() const override { return false; }
};

/// The count of the names that have been given out is not reset between builds.
class LeftoverState final : public Injection {
  void build_began() override { first_ = next_; }

  std::size_t number(const Binding& /*label*/, std::size_t met) override {
    next_ = std::max(next_, first_ + met + 1);
    return first_ + met;
  }

  std::size_t first_ = 0;
  std::size_t next_ = 0;
};

class LostRing final : public Injection {
  bool hears_last_ring() const override { return false; }
};

class EarlyPublication final : public Injection {
  bool publishes_last() const override { return false; }
};

class EarlyLink final : public Injection {
  bool links_last() const override { return false; }
};

template <class Defect>
std::unique_ptr<Injection> make() {
  return std::make_unique<Defect>();
}

constexpr std::array all = {
    Fault{"effects-in-completion-order", "Prints and globals appear as their bodies end",
          make<EffectsInCompletionOrder>},
    Fault{"first-error-by-race", "The error reported is that of the first body to fail", make<FirstErrorByRace>},
    Fault{"names-from-fill-counter", "Methods are numbered as their cells are filled", make<NamesFromFillCounter>},
    Fault{"pending-read-as-filled", "A caller takes a stale answer from a running body", make<PendingReadAsFilled>},
    Fault{"key-forgets-sharing", "Exact keys that have one name key get one cell", make<KeyForgetsSharing>},
    Fault{"lost-wake-up", "A caller parks without looking at the cell again", make<LostWakeUp>},
    Fault{"check-then-act-claim", "A claim that missed inserts without looking again", make<CheckThenActClaim>},
    Fault{"inherited-depth", "A body takes its depth from whoever called it first", make<InheritedDepth>},
    Fault{"unlisted-hits", "A reference to a cell that exists is left off the caller's list", make<UnlistedHits>},
    Fault{"leftover-state", "The counter of names survives from an earlier build", make<LeftoverState>},
    Fault{name_order_fault, "Prints and globals come in the order of a table of names", make<Injection>},
};

constexpr std::array of_threads = {
    Fault{"lost-ring", "An idle worker sleeps without a last look under the bell's lock", make<LostRing>},
    Fault{"early-publication", "A cell is published before its answer is stored", make<EarlyPublication>},
    Fault{"early-link", "An entry is linked into a list before it is filled", make<EarlyLink>},
};

}  // namespace

std::span<const Fault> thread_faults() { return of_threads; }

std::span<const Fault> faults() { return all; }

}  // namespace hopacsota::sim
