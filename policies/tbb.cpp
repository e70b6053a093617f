// A blocked oneTBB task can deadlock its pool, so no body is a task. Each worker is one long-lived task that drains the
// engine's queue, and the caller's thread is one of them, so a run ends even if no other thread comes.

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

#include "policies/forkers_first.h"
#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

namespace onetbb = oneapi::tbb;

std::atomic<bool> was_refused_a_thread = false;
std::mutex idle_mutex;

/// An arena, and the threads that take its tasks. They are started here, because oneTBB aborts or hangs when the
/// machine refuses it a thread of its own. A crew serves one build after another, and is never destroyed.
class Crew {
 public:
  /// One that no other build has, with as many of the threads as the machine gives.
  static Crew& hire(std::size_t threads) {
    const std::lock_guard lock(idle_mutex);
    auto waiting = idle().extract(threads);
    Crew& crew = waiting ? *waiting.mapped() : *new Crew(threads);
    try {
      for (; crew.threads_ < threads; ++crew.threads_) std::thread([&crew] { crew.serve(); }).detach();
    } catch (const std::system_error&) {
      was_refused_a_thread = true;
    }
    return crew;
  }

  void dismiss() {
    const std::lock_guard lock(idle_mutex);
    idle().emplace(arena_.max_concurrency(), this);
  }

  /// With the caller's.
  std::size_t threads() const { return threads_; }

  void employ(const std::function<void(std::size_t)>& work) {
    meet();
    arena_.execute([&] {
      onetbb::task_group helpers;
      for (std::size_t worker = 1; worker < threads_; ++worker) {
        helpers.run([&work, worker] {
          meet();
          work(worker);
          meet();
        });
      }
      work(0);
      helpers.wait();
    });
    meet();
  }

 private:
  /// By size. Only under `idle_mutex`, since a race detector does not see this file's guards of statics.
  using Idle = std::multimap<std::size_t, Crew*>;
  static Idle& idle() {
    static Idle& crews = *new Idle;
    return crews;
  }

  /// Every slot is reserved, so oneTBB adds no thread.
  explicit Crew(std::size_t threads) : arena_(static_cast<int>(threads), threads) { arena_.initialize(); }

  /// A thread that waits in an arena takes its tasks, and this wait has no end.
  void serve() {
    try {
      arena_.execute([] {
        onetbb::task_group group;
        const onetbb::task_handle never_run = group.defer([] {});
        group.wait();
      });
    } catch (const std::bad_alloc&) {
      was_refused_a_thread = true;
    }
  }

  /// oneTBB orders a task after its spawn and before the wait, but in ways that a race detector cannot see.
  static void meet() {
    static std::mutex meeting;
    const std::lock_guard lock(meeting);
  }

  onetbb::task_arena arena_;
  std::size_t threads_ = 1;
};

class OnCrew final : public ForkersFirst {
 public:
  explicit OnCrew(std::size_t threads) : crew_(Crew::hire(threads)) {}
  OnCrew(const OnCrew&) = delete;
  OnCrew& operator=(const OnCrew&) = delete;
  ~OnCrew() override { crew_.dismiss(); }

  std::size_t threads(std::size_t /*wanted*/) const override { return crew_.threads(); }
  void employ(const std::function<void(std::size_t)>& work) override { crew_.employ(work); }

 private:
  Crew& crew_;
};

}  // namespace

bool were_threads_short() { return was_refused_a_thread; }

sched::Policy tbb(std::size_t threads) {
  const std::size_t workers = threads == 0 ? core_count() : threads;
  const auto make_scheduler = [workers]() -> std::unique_ptr<sched::Scheduler> {
    if (workers == 1) return std::make_unique<sched::Scheduler>();
    return std::make_unique<OnCrew>(workers);
  };
  return {.spelling = threads == 0 ? "tbb" : fmt::format("tbb:{}", threads),
          .mode = sched::Policy::Mode::threads,
          .workers = workers,
          .make_scheduler = make_scheduler,
          // With nobody to hand a body to, queueing it only lets its key go cold.
          .forks_in_place = workers == 1,
          .cores = std::max<std::size_t>(core_count(), 2)};
}

}  // namespace hopacsota::policies
