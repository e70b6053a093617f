// Jobs take the runs of the earliest program that has any left, a series at a time in rotation, and open the next
// program only when there are none. So few programs are in memory at once, and a sweep that is cut short has tried
// every series. Runs end in any order but are counted in their series' order, up to its first failure.
//
// Under a time budget every program is opened and gets one run before any gets a second. From then on the next run is
// of the program that has had the least time.

#include "sim/explore/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

#include "os/stopwatch.h"
#include "policies/policies.h"
#include "sim/explore/examination.h"

namespace hopacsota::sim {
namespace {

/// How far one program has come through one series. Of that, this shard makes every run from `next` on in its stride.
struct Lane {
  std::uint64_t next = 0;
  std::uint64_t counted = 0;
  std::map<std::uint64_t, Finding> early = {};
  std::optional<Failure> failure = std::nullopt;
};

struct OpenProgram {
  std::size_t index = 0;
  /// Absent while it is being prepared.
  std::unique_ptr<const Examination> examination;
  std::vector<Lane> lanes;
  /// Where the rotation goes on.
  std::size_t lane = 0;
  /// The runs that have begun.
  std::uint64_t turn = 0;
  std::size_t running = 0;
  /// While it has schedules left. One job at a time takes it.
  std::unique_ptr<Search> search;

  bool has_begun() const { return turn > 0; }
};

class Gate {
 public:
  Gate(const std::vector<Program>& programs, const Sweep& sweep, const std::function<void(const Progress&)>& watch)
      : programs_(programs), sweep_(sweep), watch_(watch) {
    for (std::size_t index = 0; index < programs.size(); ++index) {
      Verdict& verdict = result_.programs.emplace_back(Verdict{programs[index].name, programs[index].entry});
      if (sweep.exhaustive && owns_oracle(index)) verdict.exhaustion = {sweep.exhaustive->preemptions};
      verdict.is_unjudged = owns_oracle(index);
      verdict.is_explored_elsewhere = (sweep.exhaustive || has_series()) && !verdict.exhaustion && !owns_runs(index);
    }
    result_.shard = sweep.shard;
  }

  GateResult run() && {
    {
      std::vector<std::jthread> helpers((sweep_.jobs == 0 ? policies::core_count() : sweep_.jobs) - 1);
      try {
        for (std::jthread& helper : helpers) helper = std::jthread([this] { work(); });
      } catch (const std::system_error&) {
        // The machine has no more threads, and the result is the same with fewer jobs.
      }
      work();
    }
    if (exception_ && !is_interrupted()) std::rethrow_exception(exception_);
    while (!open_.empty()) close(open_.front());
    if (is_interrupted()) result_.ending = GateResult::Ending::interrupted;
    return std::move(result_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void work() {
    Lock lock(mutex_);
    try {
      while (!exception_ && !is_interrupted()) {
        if (take_a_run(lock)) continue;
        if (next_program_ < programs_.size() && has_time()) {
          open(lock);
        } else if (preparing_ > 0) {
          prepared_.wait(lock);
        } else {
          break;
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!exception_) exception_ = std::current_exception();
      prepared_.notify_all();
    }
  }

  bool is_interrupted() const { return sweep_.is_interrupted && sweep_.is_interrupted(); }

  bool has_time() {
    if (!sweep_.seconds || stopwatch_.seconds() < *sweep_.seconds) return true;
    result_.ending = GateResult::Ending::out_of_time;
    return false;
  }

  /// How many runs come before this shard's first, in a series whose first run falls to shard `place` from 0.
  std::uint64_t first_own(std::uint64_t place) const {
    const auto [number, count] = sweep_.shard;
    return (number - 1 + count - place % count) % count;
  }

  std::uint64_t first_own(std::size_t program, std::size_t lane) const { return first_own(program + lane + 1); }
  bool owns_oracle(std::size_t program) const { return first_own(program) == 0; }
  bool has_series() const {
    return std::ranges::any_of(sweep_.series, [](const Series& series) { return series.length > 0; });
  }

  bool owns_runs(std::size_t program) const {
    for (std::size_t lane = 0; lane < sweep_.series.size(); ++lane) {
      if (first_own(program, lane) < sweep_.series[lane].length) return true;
    }
    return false;
  }

  void open(Lock& lock) {
    OpenProgram& program = open_.emplace_back();
    program.index = next_program_++;
    if (!owns_oracle(program.index) && !owns_runs(program.index)) return close(program);
    for (std::size_t lane = 0; lane < sweep_.series.size(); ++lane) {
      const std::uint64_t first = first_own(program.index, lane);
      program.lanes.push_back({first, first});
    }
    if (const std::optional<Exhaustion>& search = verdict_of(program).exhaustion) {
      program.search = std::make_unique<Search>(Search::Cost::preemptions, search->preemptions);
    }

    ++preparing_;
    lock.unlock();
    auto examination = std::make_unique<const Examination>(programs_[program.index], sweep_);
    Finding finding = owns_oracle(program.index) ? examination->judge_oracle() : Finding{};
    lock.lock();
    --preparing_;
    prepared_.notify_all();
    examination->identify(verdict_of(program));
    verdict_of(program).is_unjudged = false;
    count(program, std::move(finding));
    if (!examination->has_oracle()) return close(program);
    program.examination = std::move(examination);
  }

  /// Returns whether anything has changed.
  bool take_a_run(Lock& lock) {
    OpenProgram* program = next_to_serve();
    if (program == nullptr) return false;
    const std::optional<std::size_t> lane = next_lane(*program);
    if (!lane && !program->search) {
      close(*program);
    } else if (!has_time()) {
      return false;
    } else if (lane && (!program->search || program->turn % 2 == 0)) {
      run_in_lane(*program, *lane, lock);
    } else {
      search(*program, lock);
    }
    return true;
  }

  /// One that has a run to make, or that has made its last.
  OpenProgram* next_to_serve() {
    const auto claim = [&](const OpenProgram& program) {
      return std::pair(program.has_begun(), verdict_of(program).tally.seconds);
    };
    OpenProgram* best = nullptr;
    for (OpenProgram& program : open_) {
      if (!program.examination) continue;
      if (!program.search && !next_lane(program)) {
        if (program.running == 0) return &program;
      } else if (!sweep_.seconds) {
        return &program;
      } else if (!program.has_begun() || next_program_ == programs_.size()) {
        if (best == nullptr || claim(program) < claim(*best)) best = &program;
      }
    }
    return best;
  }

  std::optional<std::size_t> next_lane(const OpenProgram& program) const {
    for (std::size_t step = 0; step < program.lanes.size(); ++step) {
      const std::size_t lane = (program.lane + step) % program.lanes.size();
      if (!program.lanes[lane].failure && program.lanes[lane].next < sweep_.series[lane].length) return lane;
    }
    return std::nullopt;
  }

  void run_in_lane(OpenProgram& program, std::size_t lane_index, Lock& lock) {
    Lane& lane = program.lanes[lane_index];
    const std::uint64_t index = std::exchange(lane.next, lane.next + sweep_.shard.count);
    program.lane = lane_index + 1;
    ++program.turn;
    ++program.running;
    lock.unlock();
    Finding finding = program.examination->run(sweep_.series[lane_index], index);
    lock.lock();
    --program.running;
    lane.early.emplace(index, std::move(finding));
    for (; !lane.failure && lane.early.contains(lane.counted); lane.counted += sweep_.shard.count) {
      Finding next = std::move(lane.early.extract(lane.counted).mapped());
      if (!sweep_.series[lane_index].keeps_going) lane.failure = std::exchange(next.failure, std::nullopt);
      if (lane.failure) ++progress_.failures;
      count(program, std::move(next));
    }
  }

  void search(OpenProgram& program, Lock& lock) {
    std::unique_ptr<Search> search = std::move(program.search);
    Exhaustion& exhaustion = verdict_of(program).exhaustion.value();
    ++program.turn;
    ++program.running;
    lock.unlock();
    Finding finding = program.examination->run(*search, exhaustion);
    lock.lock();
    --program.running;
    if (!finding.failure && !exhaustion.is_finished &&
        exhaustion.schedules < sweep_.exhaustive.value().most_schedules) {
      program.search = std::move(search);
    }
    count(program, std::move(finding));
  }

  void count(const OpenProgram& program, Finding finding) {
    if (finding.failure) ++progress_.failures;
    report_progress(program, finding.tally.runs);
    std::move(finding).add_to(verdict_of(program));
  }

  void report_progress(const OpenProgram& program, std::uint64_t runs) {
    progress_.runs += runs;
    progress_.program = program.index;
    if (watch_) watch_(progress_);
  }

  void close(OpenProgram& program) {
    for (Lane& lane : program.lanes) {
      if (lane.failure) verdict_of(program).add(std::move(*lane.failure));
    }
    ++progress_.programs_done;
    report_progress(program, 0);
    open_.remove_if([closed = &program](const OpenProgram& other) { return &other == closed; });
  }

  Verdict& verdict_of(const OpenProgram& program) { return result_.programs[program.index]; }

  const std::vector<Program>& programs_;
  const Sweep& sweep_;
  const std::function<void(const Progress&)>& watch_;
  const os::Stopwatch stopwatch_;

  std::mutex mutex_;
  std::condition_variable prepared_;
  std::size_t preparing_ = 0;
  std::size_t next_program_ = 0;
  std::list<OpenProgram> open_;
  Progress progress_;
  GateResult result_;
  std::exception_ptr exception_;
};

void require_sense(const Sweep& sweep) {
  if (sweep.shard.number < 1 || sweep.shard.number > sweep.shard.count) {
    throw std::invalid_argument(fmt::format("there is no shard {}/{}: `Shard::number` runs from 1 to `Shard::count`",
                                            sweep.shard.number, sweep.shard.count));
  }
  for (const Series& series : sweep.series) {
    if (series.twice_every == 0) throw std::invalid_argument("`Series::twice_every` is 0, and must be 1 or more");
    if (!series.policy) throw std::invalid_argument("a `Series` has no `policy`");
  }
}

}  // namespace

GateResult run_gate(const std::vector<Program>& programs, const Sweep& sweep,
                    const std::function<void(const Progress&)>& watch) {
  require_sense(sweep);
  return Gate(programs, sweep, watch).run();
}

GateResult run_gate(const Subject& subject, const Sweep& sweep) {
  return run_gate({Program{"workload", [&] { return subject; }}}, sweep);
}

}  // namespace hopacsota::sim
