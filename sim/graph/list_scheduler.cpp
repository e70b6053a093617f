#include "sim/graph/list_scheduler.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <queue>
#include <utility>

#include "sim/graph/queues.h"

namespace hopacsota::sim {
namespace {

constexpr BodyIndex none = Cause::none;
constexpr std::array<std::string_view, 5> rule_spellings = {"critical-path", "fifo", "leaves-first", "id", "random:"};

std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

class Simulation {
 public:
  Simulation(const Shape& graph, const Machine& machine, Detail detail, std::span<const Cost> levels)
      : graph_(graph), machine_(machine), detail_(detail), levels_(levels), bodies_(graph.size()) {
    if (detail != Detail::everything) return;
    schedule_.causes.resize(graph.segments());
    schedule_.order.reserve(graph.segments());
    schedule_.lives.resize(graph.size());
  }

  Schedule run() && {
    for (const Stage& stage : graph_.stages) {
      const Cause previous_stage = schedule_.last;
      const Cost start_time = now_;
      for (const BodyIndex root : stage.roots) {
        if (!bodies_[root].is_started) start(root, previous_stage);
      }
      run_until_idle();
      schedule_.stage_lengths.push_back(now_ - start_time);
      ++stage_;
    }
    if (ended_ != graph_.size()) schedule_.stall = stall();
    schedule_.makespan = now_;
    return std::move(schedule_);
  }

 private:
  struct Progress {
    std::uint32_t segment = 0;
    std::uint32_t worker = none;
    BodyIndex first_waiter = none;
    /// Those that wait for its end rather than its answer.
    BodyIndex first_trailer = none;
    BodyIndex next_waiter = none;
    /// The caller whose worker it has borrowed.
    BodyIndex host = none;
    bool is_started = false;
    bool has_answer = false;
    bool has_ended = false;
    bool is_waiting = false;
    /// Another body runs in its place.
    bool has_guest = false;
    /// The current segment's cost has been paid, and so has that of the fork at its end.
    bool has_run = false;
    bool has_paid_fork = false;
  };

  void run_until_idle() {
    for (std::vector<BodyIndex> due;;) {
      // All that happens at one moment happens before any worker chooses.
      for (std::size_t index = 0; index < due.size(); ++index) {
        prefetch_after(index, due);
        advance(due[index]);
        advance_the_woken();
      }
      do {
        advance_the_woken();
        for (; !ready_.empty() && busy_ < machine_.workers; ready_.pop()) {
          give_worker(ready_.top());
          for (const RankQueue::Entry& entry : ready_.runners_up()) prefetch(entry.body);
        }
      } while (!woken_.empty());
      if (!ready_.empty()) __builtin_prefetch(next_references(ready_.top()).data());
      if (running_.empty()) return;
      now_ = running_.advance(due);
    }
  }

  void advance_the_woken() {
    for (; !woken_.empty(); woken_.pop()) advance(woken_.front());
  }

  // Always inlined, since GCC drops a call to a function that does nothing but prefetch.
  [[gnu::always_inline]] void prefetch(BodyIndex body) const {
    __builtin_prefetch(&bodies_[body]);
    graph_.prefetch(body);
  }

  /// A large graph is bound by cache misses. Each stage asks for what the one before has made it possible to find.
  [[gnu::always_inline]] void prefetch_after(std::size_t index, const std::vector<BodyIndex>& due) const {
    constexpr std::size_t stride = 4;
    if (index + 3 * stride >= due.size()) return;
    prefetch(due[index + 3 * stride]);
    __builtin_prefetch(next_references(due[index + 2 * stride]).data());
    prefetch_target(due[index + stride]);
  }

  [[gnu::always_inline]] void prefetch_target(BodyIndex body) const {
    const auto references = next_references(body);
    if (!references.empty()) prefetch(references[0].target);
  }

  std::span<const Reference> next_references(BodyIndex body) const {
    return graph_.references(body).subspan(bodies_[body].segment);
  }

  /// Takes a body as far as it gets at this moment.
  void advance(BodyIndex body) {
    Progress& progress = bodies_[body];
    const auto references = graph_.references(body);
    for (;;) {
      if (!progress.has_run && spend(body, graph_.segment_cost(body, progress.segment), progress.has_run)) return;
      if (progress.segment == references.size()) return end(body);
      const Reference& reference = references[progress.segment];
      if (reference.need == Need::trail) {
        if (must_trail(body, reference.target)) return leave(body);
        continue;
      }
      Progress& target = bodies_[reference.target];
      const bool forks = reference.need == Need::announce ? progress.host != none
                                                          : reference.need != Need::await && !target.is_started;
      const bool is_small = machine_.cutoff > 0 && graph_.cost(reference.target) < machine_.cutoff;
      if (forks && !is_small && !progress.has_paid_fork && spend(body, machine_.fork_cost, progress.has_paid_fork)) {
        return;
      }

      const Cause here = end_segment(body);
      if (reference.need == Need::announce) {
        answer(body, here);
        if (!forks || is_small) continue;
        woken_.push(body);
        return leave(body);
      }
      const bool waits = reference.need == Need::await && !target.has_answer;
      if (waits) progress.next_waiter = std::exchange(target.first_waiter, body);
      progress.is_waiting = waits;
      if (!target.is_started) {
        start(reference.target, here);
        if (waits || is_small) {
          target.host = body;
          progress.has_guest = true;
          return hand_over(body, reference.target);
        }
      }
      if (waits) return leave(body);
    }
  }

  Cause end_segment(BodyIndex body) {
    if (detail_ == Detail::everything) schedule_.order.push_back(body);
    bodies_[body].has_run = bodies_[body].has_paid_fork = false;
    return {body, bodies_[body].segment++};
  }

  bool must_trail(BodyIndex body, BodyIndex target) {
    end_segment(body);
    if (bodies_[target].has_ended) return false;
    bodies_[body].next_waiter = std::exchange(bodies_[target].first_trailer, body);
    return bodies_[body].is_waiting = true;
  }

  /// Whether the body has to stop here, to wait for a worker or for the time to pass.
  bool spend(BodyIndex body, Cost cost, bool& is_paid) {
    if (cost == 0) return false;
    if (bodies_[body].worker == none && machine_.workers == Machine::unlimited) take_worker(body);
    if (bodies_[body].worker == none) {
      ready_.push(rank(body), body);
    } else {
      is_paid = true;
      running_.push(now_ + cost, body);
      if (machine_.workers != Machine::unlimited) prefetch_target(body);
    }
    return true;
  }

  std::uint64_t rank(BodyIndex body) const {
    switch (machine_.priority.rule) {
      case Priority::Rule::critical_path: return ~levels_[graph_.first_segment(body) + bodies_[body].segment];
      case Priority::Rule::leaves_first: return graph_.is_leaf(body) ? 0 : 1;
      case Priority::Rule::id: return body;
      case Priority::Rule::random: return scramble(scramble(machine_.priority.seed + 1) + body);
      default: return 0;
    }
  }

  void start(BodyIndex body, Cause cause) {
    bodies_[body].is_started = true;
    if (detail_ == Detail::everything) schedule_.lives[body] = {now_, now_, stage_};
    wake(body, cause);
  }

  void wake(BodyIndex body, Cause cause) {
    if (detail_ == Detail::everything) schedule_.causes[graph_.first_segment(body) + bodies_[body].segment] = cause;
    bodies_[body].is_waiting = false;
    if (!bodies_[body].has_guest) woken_.push(body);
  }

  void answer(BodyIndex body, Cause cause) {
    bodies_[body].has_answer = true;
    wake_all(bodies_[body].first_waiter, cause);
  }

  void wake_all(BodyIndex& first, Cause cause) {
    for (BodyIndex waiter = std::exchange(first, none); waiter != none;) {
      wake(std::exchange(waiter, bodies_[waiter].next_waiter), cause);
    }
  }

  void end(BodyIndex body) {
    bodies_[body].has_ended = true;
    ++ended_;
    schedule_.last = {body, bodies_[body].segment};
    if (detail_ == Detail::everything) {
      schedule_.order.push_back(body);
      schedule_.lives[body].end = now_;
    }
    answer(body, schedule_.last);
    wake_all(bodies_[body].first_trailer, schedule_.last);
    leave(body);
  }

  void take_worker(BodyIndex body) {
    if (free_workers_.empty()) {
      free_workers_.push_back(busy_since_.size());
      busy_since_.emplace_back();
    }
    bodies_[body].worker = free_workers_.back();
    free_workers_.pop_back();
    busy_since_[bodies_[body].worker] = now_;
    ++busy_;
  }

  void give_worker(BodyIndex body) {
    take_worker(body);
    woken_.push(body);
  }

  /// Ends the body's slice, and passes its worker, if it has one, to another body or to none.
  void hand_over(BodyIndex body, BodyIndex successor) {
    const std::uint32_t worker = std::exchange(bodies_[body].worker, none);
    if (worker == none) return;
    const Cost since = std::exchange(busy_since_[worker], now_);
    if (detail_ != Detail::makespan && since < now_) schedule_.slices.push_back({body, worker, since, now_});
    if (successor != none) {
      bodies_[successor].worker = worker;
    } else {
      free_workers_.push_back(worker);
      --busy_;
    }
  }

  /// Gives the worker back to the nearest host that can go on, if there is one.
  void leave(BodyIndex body) {
    BodyIndex host = body;
    do {
      host = std::exchange(bodies_[host].host, none);
      if (host != none) bodies_[host].has_guest = false;
    } while (host != none && bodies_[host].is_waiting);
    hand_over(body, host);
    if (host != none) woken_.push(host);
  }

  BodyIndex awaited_by(BodyIndex body) const { return graph_.references(body)[bodies_[body].segment - 1].target; }

  Stall stall() const {
    const auto waiting =
        std::ranges::find_if(bodies_, [](const Progress& body) { return body.is_started && !body.has_ended; });
    if (waiting == bodies_.end()) {
      return {static_cast<BodyIndex>(std::ranges::find(bodies_, false, &Progress::is_started) - bodies_.begin()), {}};
    }
    Stall stall{static_cast<BodyIndex>(waiting - bodies_.begin()), {}};
    for (std::vector<bool> seen(graph_.size()); !seen[stall.body]; stall.body = awaited_by(stall.body)) {
      if (!bodies_[stall.body].is_started) return stall;
      seen[stall.body] = true;
    }
    do {
      stall.cycle.push_back(awaited_by(stall.cycle.empty() ? stall.body : stall.cycle.back()));
    } while (stall.cycle.back() != stall.body);
    return stall;
  }

  const Shape& graph_;
  const Machine& machine_;
  Detail detail_;
  std::span<const Cost> levels_;
  std::vector<Progress> bodies_;
  std::vector<Cost> busy_since_;
  std::vector<std::uint32_t> free_workers_;
  std::size_t busy_ = 0;
  std::queue<BodyIndex> woken_;
  RankQueue ready_;
  TimeQueue running_;
  Cost now_ = 0;
  std::size_t ended_ = 0;
  std::uint32_t stage_ = 0;
  Schedule schedule_;
};

}  // namespace

std::optional<Priority> parse_priority(std::string_view text) {
  if (text.starts_with(rule_spellings.back())) {
    Priority priority{Priority::Rule::random};
    const auto [end, error] =
        std::from_chars(text.data() + rule_spellings.back().size(), text.data() + text.size(), priority.seed);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(priority) : std::nullopt;
  }
  const auto* found = std::ranges::find(rule_spellings, text);
  if (found == rule_spellings.end()) return std::nullopt;
  return Priority{static_cast<Priority::Rule>(found - rule_spellings.begin())};
}

std::string spelling(Priority priority) {
  const std::string rule(rule_spellings[static_cast<std::size_t>(priority.rule)]);
  return priority.rule == Priority::Rule::random ? rule + std::to_string(priority.seed) : rule;
}

Schedule run_list_scheduler(const Shape& graph, const Machine& machine, Detail detail, std::span<const Cost> levels) {
  return Simulation(graph, machine, detail, levels).run();
}

// Whatever a segment leads to ended after it, so one pass against that order sees all of it first.
std::vector<Cost> remaining_paths(const Shape& graph, const Schedule& unlimited) {
  std::vector<Cost> levels(graph.segments());
  std::vector<Cost> after_answer(graph.size());
  std::vector<Cost> after_end(graph.size());
  std::vector<std::uint32_t> passed(graph.size());
  for (auto step = unlimited.order.rbegin(); step != unlimited.order.rend(); ++step) {
    constexpr std::ptrdiff_t stride = 8;
    if (unlimited.order.rend() - step > 2 * stride) {
      graph.prefetch(step[2 * stride]);
      __builtin_prefetch(&passed[step[2 * stride]]);
      __builtin_prefetch(graph.references(step[stride]).data());
      __builtin_prefetch(&levels[graph.first_segment(step[stride])]);
    }
    const BodyIndex body = *step;
    const auto references = graph.references(body);
    const std::uint32_t segment = references.size() - passed[body]++;
    const std::size_t index = graph.first_segment(body) + segment;
    Cost rest = 0;
    if (segment == references.size()) {
      if (std::ranges::count(references, Need::announce, &Reference::need) == 0) rest = after_answer[body];
      rest = std::max(rest, after_end[body]);
    } else if (references[segment].need == Need::trail) {
      rest = levels[index + 1];
    } else if (references[segment].need == Need::announce) {
      rest = std::max(levels[index + 1], after_answer[body]);
    } else {
      rest = std::max(levels[index + 1], levels[graph.first_segment(references[segment].target)]);
    }
    levels[index] = rest + graph.segment_cost(body, segment);
    if (const Need need = segment > 0 ? references[segment - 1].need : Need::fork;
        need == Need::await || need == Need::trail) {
      Cost& waited_for = (need == Need::await ? after_answer : after_end)[references[segment - 1].target];
      waited_for = std::max(waited_for, levels[index]);
    }
  }
  return levels;
}

}  // namespace hopacsota::sim
