// Jobs take the runs of the earliest program that has any left, a series at a time in rotation, and open the next
// program only when there are none. So few programs are in memory at once, and a sweep that is cut short has tried
// every series. Runs end in any order but are counted in their series' order, up to its first failure.

#include "sim/explore/gate.h"

#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "policies/policies.h"
#include "sim/explore/examination.h"
#include "sim/timing.h"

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
  std::optional<Examination> examination;
  std::vector<Lane> lanes;
  std::uint64_t turn = 0;
  std::size_t running = 0;
  bool needs_search = false;
};

class Gate {
 public:
  Gate(const std::vector<Program>& programs, const Sweep& sweep, const std::function<void(const Progress&)>& watch)
      : programs_(programs), sweep_(sweep), watch_(watch) {
    for (const Program& program : programs) result_.programs.push_back({program.name, program.entry});
    result_.shard = sweep.shard;
    if (sweep.fault != nullptr) result_.fault = sweep.fault->name;
  }

  GateResult run() && {
    {
      std::vector<std::jthread> helpers((sweep_.jobs == 0 ? policies::core_count() : sweep_.jobs) - 1);
      for (std::jthread& helper : helpers) helper = std::jthread([this] { work(); });
      work();
    }
    if (exception_) std::rethrow_exception(exception_);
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
        if (next_program_ < programs_.size() && has_time(programs_.size())) {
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

  /// Whether the time of the first so many programs has not all been spent.
  bool is_within_share(std::size_t programs) const {
    return !sweep_.seconds || stopwatch_.seconds() < *sweep_.seconds * static_cast<double>(programs) /
                                                         static_cast<double>(programs_.size());
  }

  bool has_time(std::size_t programs) {
    if (is_within_share(programs)) return true;
    result_.ending = GateResult::Ending::out_of_time;
    return false;
  }

  /// How many runs come before this shard's first, in a series whose first run falls to shard `place` from 0.
  std::uint64_t first_own(std::uint64_t place) const {
    const auto [number, count] = sweep_.shard;
    return (number - 1 + count - place % count) % count;
  }

  void open(Lock& lock) {
    OpenProgram& program = open_.emplace_back();
    program.index = next_program_++;
    const bool owns_oracle = first_own(program.index) == 0;
    program.needs_search = owns_oracle && sweep_.exhaustive;
    bool has_runs = owns_oracle;
    for (const Series& series : sweep_.series) {
      const std::uint64_t first = first_own(program.index + program.lanes.size() + 1);
      program.lanes.push_back({first, first});
      has_runs |= first < series.length;
    }
    if (!has_runs) return close(program);

    ++preparing_;
    lock.unlock();
    Examination examination(programs_[program.index], sweep_.fault);
    Finding finding = owns_oracle ? examination.judge_oracle() : Finding{};
    lock.lock();
    --preparing_;
    prepared_.notify_all();
    verdict_of(program).status = examination.oracle().status;
    count(program, std::move(finding));
    if (!examination.has_oracle()) return close(program);
    program.examination.emplace(std::move(examination));
  }

  /// Returns whether anything has changed.
  bool take_a_run(Lock& lock) {
    for (OpenProgram& program : open_) {
      if (!program.examination) continue;
      if (std::exchange(program.needs_search, false)) {
        search(program, lock);
      } else if (const std::optional<std::size_t> lane = next_lane(program)) {
        run_in_lane(program, *lane, lock);
      } else if (program.running == 0) {
        close(program);
      } else {
        continue;
      }
      return true;
    }
    return false;
  }

  std::optional<std::size_t> next_lane(OpenProgram& program) {
    for (std::uint64_t turn = program.turn; turn < program.turn + program.lanes.size(); ++turn) {
      const std::size_t lane = turn % program.lanes.size();
      if (program.lanes[lane].failure || program.lanes[lane].next >= sweep_.series[lane].length) continue;
      // A program that others have made late still gets one round, while the whole budget lasts.
      if (!has_time(turn < program.lanes.size() ? programs_.size() : program.index + 1)) break;
      program.turn = turn + 1;
      return lane;
    }
    return std::nullopt;
  }

  void run_in_lane(OpenProgram& program, std::size_t lane_index, Lock& lock) {
    Lane& lane = program.lanes[lane_index];
    const std::uint64_t index = std::exchange(lane.next, lane.next + sweep_.shard.count);
    ++program.running;
    lock.unlock();
    Finding finding = program.examination->run(sweep_.series[lane_index], index);
    lock.lock();
    --program.running;
    lane.early.emplace(index, std::move(finding));
    for (; !lane.failure && lane.early.contains(lane.counted); lane.counted += sweep_.shard.count) {
      Finding next = std::move(lane.early.extract(lane.counted).mapped());
      lane.failure = std::exchange(next.failure, std::nullopt);
      if (lane.failure) ++progress_.failures;
      count(program, std::move(next));
    }
  }

  void search(OpenProgram& program, Lock& lock) {
    ++program.running;
    lock.unlock();
    Verdict found = program.examination->exhaust(*sweep_.exhaustive, [&] {
      const Lock held(mutex_);
      report_progress(program, 1);
      return exception_ || is_interrupted() || !has_time(program.index + 1);
    });
    lock.lock();
    --program.running;
    progress_.failures += found.failures.size();
    verdict_of(program).absorb(std::move(found));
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
      if (lane.failure) verdict_of(program).failures.push_back(std::move(*lane.failure));
    }
    ++progress_.programs_done;
    report_progress(program, 0);
    open_.remove_if([closed = &program](const OpenProgram& other) { return &other == closed; });
  }

  Verdict& verdict_of(const OpenProgram& program) { return result_.programs[program.index]; }

  const std::vector<Program>& programs_;
  const Sweep& sweep_;
  const std::function<void(const Progress&)>& watch_;
  const Stopwatch stopwatch_;

  std::mutex mutex_;
  std::condition_variable prepared_;
  std::size_t preparing_ = 0;
  std::size_t next_program_ = 0;
  std::list<OpenProgram> open_;
  Progress progress_;
  GateResult result_;
  std::exception_ptr exception_;
};

}  // namespace

GateResult run_gate(const std::vector<Program>& programs, const Sweep& sweep,
                    const std::function<void(const Progress&)>& watch) {
  return Gate(programs, sweep, watch).run();
}

GateResult run_gate(const sched::Workload& workload, const Sweep& sweep) {
  return run_gate({Program{"workload", [&] { return workload; }}}, sweep);
}

}  // namespace hopacsota::sim
