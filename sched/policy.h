#pragma once

#include <functional>
#include <stdexcept>

#include "sched/kind.h"

namespace hopacsota::sched {

/// The bodies that could take the next simulated step: first those that workers hold, then the ready ones.
class Choices {
 public:
  struct Candidate {
    /// The worker that holds it, or that would take it.
    std::size_t worker;
    /// As in `Event`.
    std::uint32_t identity;
    std::uint32_t progress;
  };

  virtual ~Choices() = default;
  virtual Candidate at(std::size_t index) const = 0;
  /// The body under the merge's cursor, if it is among them. Always choosing it gives canonical order.
  virtual std::optional<std::size_t> canonical() const = 0;

  std::size_t size() const { return held + ready; }

  std::size_t held = 0;
  /// Zero if no worker is idle.
  std::size_t ready = 0;
  std::size_t idle_workers = 0;
  /// The body held by the worker that took the last step.
  std::optional<std::size_t> previous;
};

/// A body as a policy sees it on threads.
struct ReadyBody {
  const KindBase& kind;
  Words key;
  const Forecast& forecast;
  /// Whether it has a stack: it was woken, or gave way.
  bool has_stack;
};

/// The bodies in one worker's queue: the most urgent first, and among those the oldest.
class ReadyBodies {
 public:
  virtual std::size_t size() const = 0;
  virtual ReadyBody at(std::size_t index) const = 0;

 protected:
  ~ReadyBodies() = default;
};

/// A policy names a schedule that the workload does not have.
class NoSuchSchedule : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A policy's state during one build. It decides what runs next and where, and nothing else.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// An `Engine::run` begins.
  virtual void begin(std::string_view /*phase*/) {}
  /// The build has ended, or is about to start again under `inline`. It may throw `NoSuchSchedule`.
  virtual void end() {}

  /// On threads: how many of the policy's workers `employ` has a thread for.
  virtual std::size_t threads(std::size_t wanted) const { return wanted; }
  /// On threads: calls `work(0)`, and beside it `work` of as many other workers as it can, each at most once.
  /// A call returns when the run has ended, and any one of them can do the whole run alone.
  virtual void employ(const std::function<void(std::size_t worker)>& work) { work(0); }
  /// On threads: which of two or more bodies a worker takes. Each worker calls this and `ended` from its own thread.
  virtual std::size_t pick(const ReadyBodies& /*ready*/) { return 0; }
  /// On threads: a body has ended. It is a leaf if it was the first to claim nothing.
  virtual void ended(const ReadyBody& /*body*/, bool /*is_leaf*/) {}

  /// In simulation: which of two or more bodies takes the next step.
  virtual std::size_t choose(const Choices& /*choices*/) { return 0; }
};

/// A way to schedule builds. It holds no state, so it can serve many, side by side. By default it is `inline`.
struct Policy {
  enum class Mode : std::uint8_t { recursion, threads, simulation };

  /// What `policies::parse` turns back into this policy.
  std::string spelling = "inline";
  Mode mode = Mode::recursion;
  std::size_t workers = 1;
  /// What the build's hashes are seeded with.
  std::uint64_t salt = 0;
  std::function<std::unique_ptr<Scheduler>()> make_scheduler;
  /// On threads: a forked body runs at once on its caller's worker, and the caller is queued instead.
  bool forks_in_place = false;
  /// On threads: with this many bodies running, another starts only from a long backlog. Without one the critical chain
  /// is what holds the build back, and more threads than cores would only take its time.
  std::size_t cores = SIZE_MAX;
  /// On threads: a run starts once all its workers are there. Otherwise a short one ends before a second has come.
  bool gathers_workers = false;
  /// The process ends after this build, so the engine is never freed.
  bool is_last = false;

  /// Whether every build of one program has the same schedule.
  bool is_repeatable() const { return mode != Mode::threads || workers == 1; }
};

}  // namespace hopacsota::sched
