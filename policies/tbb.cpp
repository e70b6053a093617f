// A blocked oneTBB task can deadlock its pool, so no body is a task. Each worker is one long-lived task that drains the
// engine's queue, and the caller's thread is one of them, so a run ends even if oneTBB lends no thread at all.

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <mutex>

#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

namespace onetbb = oneapi::tbb;

/// It takes the oldest ready body, which is nearest to the root and so leads to the most work.
class Arena final : public sched::Scheduler {
 public:
  explicit Arena(std::size_t threads) : threads_(threads), arena_(static_cast<int>(threads)) {}

  void employ(const std::function<void(std::size_t)>& work) override {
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
  /// oneTBB orders a task after its spawn and before the wait, but in ways that a race detector cannot see.
  static void meet() {
    static std::mutex meeting;
    const std::lock_guard lock(meeting);
  }

  std::size_t threads_;
  onetbb::task_arena arena_;
};

/// The lifted limit belongs to the policy: one that came and went with each build would race with the builds beside it.
std::shared_ptr<void> room_for(std::size_t threads) {
  return threads == 1 || threads <= core_count() ? nullptr : lift_thread_limit();
}

}  // namespace

std::shared_ptr<void> lift_thread_limit() {
  // The smallest limit in the process holds, so all ask for the same one.
  return std::make_shared<onetbb::global_control>(onetbb::global_control::max_allowed_parallelism, most_workers);
}

std::size_t core_count() { return std::min<std::size_t>(onetbb::info::default_concurrency(), most_workers); }

sched::Policy tbb(std::size_t threads) {
  const std::size_t workers = threads == 0 ? core_count() : threads;
  const auto make_scheduler = [workers, room = room_for(workers)]() -> std::unique_ptr<sched::Scheduler> {
    if (workers == 1) return std::make_unique<sched::Scheduler>();
    return std::make_unique<Arena>(workers);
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
