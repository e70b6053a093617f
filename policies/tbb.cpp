// A blocked oneTBB task can deadlock its pool, so no body is a task. Each worker is one long-lived task that drains the
// engine's queues, but for the caller's thread. That one starts work at once, while another spends a millisecond on
// setting oneTBB up, and it can end a run that no other thread comes to.

#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>

#include "os/cores.h"
#include "policies/forkers_first.h"
#include "policies/policies.h"

namespace hopacsota::policies {
namespace {

namespace onetbb = oneapi::tbb;

std::atomic<bool> was_refused_a_thread = false;
std::mutex idle_mutex;

using Work = std::function<void(std::size_t)>;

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
      for (; crew.threads_ < threads; ++crew.threads_) {
        std::thread thread([&crew, leads = crew.threads_ == 1] { crew.serve(leads); });
        os::start_elsewhere(thread);
        thread.detach();
      }
    } catch (const std::system_error&) {
      was_refused_a_thread = true;
    }
    return crew;
  }

  void dismiss() {
    // The process may end next, and not while oneTBB loads its libraries.
    if (threads_ > 1) await([this] { return is_set_up_.load(); });
    const std::lock_guard lock(idle_mutex);
    idle().emplace(size_, this);
  }

  /// With the caller's.
  std::size_t threads() const { return threads_; }

  void employ(const Work& work) {
    change([&] { offered_ = &work; });
    work(0);
    change([this] { offered_ = nullptr; });
    await([this] { return !is_at_work_; });
  }

 private:
  /// By size. Only under `idle_mutex`, since a race detector does not see this file's guards of statics.
  using Idle = std::multimap<std::size_t, Crew*>;
  static Idle& idle() {
    static Idle& crews = *new Idle;
    return crews;
  }

  /// Every slot is reserved, so oneTBB adds no thread.
  explicit Crew(std::size_t threads) : size_(threads), arena_(static_cast<int>(threads - 1), threads - 1) {}

  void serve(bool leads) {
    try {
      arena_.execute([&] {
        onetbb::task_group group;
        if (leads) lead(group);
        // A thread that waits in an arena takes its tasks, and this wait has no end.
        const onetbb::task_handle never_run = group.defer([] {});
        group.wait();
      });
    } catch (const std::bad_alloc&) {
      was_refused_a_thread = true;
    }
    if (leads) change([this] { is_at_work_ = false; });
    if (leads) change([this] { is_set_up_ = true; });
  }

  [[noreturn]] void lead(onetbb::task_group& helpers) {
    for (change([this] { is_set_up_ = true; });; change([this] { is_at_work_ = false; })) {
      await([this] { return offered_ != nullptr; });
      const Work* work = nullptr;
      change([&] { is_at_work_ = (work = offered_.exchange(nullptr)) != nullptr; });
      if (work == nullptr) continue;
      // oneTBB orders a task after its spawn and before the wait, but in ways that a race detector cannot see.
      const auto meet = [this] { const std::lock_guard lock(mutex_); };
      for (std::size_t worker = 2; worker < threads_; ++worker) {
        helpers.run([=] {
          meet();
          (*work)(worker);
          meet();
        });
      }
      (*work)(1);
      helpers.wait();
    }
  }

  void change(const std::function<void()>& how) {
    const std::lock_guard lock(mutex_);
    how();
    changed_.notify_all();
  }

  /// The next phase of a build mostly comes sooner than a sleeper would wake.
  void await(const std::function<bool()>& holds) {
    for (int look = 0; look < 1000 && !holds(); ++look) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, holds);
  }

  const std::size_t size_;
  onetbb::task_arena arena_;
  std::atomic<std::size_t> threads_ = 1;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<const Work*> offered_ = nullptr;
  std::atomic<bool> is_set_up_ = false;
  std::atomic<bool> is_at_work_ = false;
};

class OnCrew final : public ForkersFirst {
 public:
  explicit OnCrew(std::size_t threads) : crew_(Crew::hire(threads)) {}
  OnCrew(const OnCrew&) = delete;
  OnCrew& operator=(const OnCrew&) = delete;
  ~OnCrew() override { crew_.dismiss(); }

  std::size_t threads(std::size_t /*wanted*/) const override { return crew_.threads(); }
  void employ(const Work& work) override { crew_.employ(work); }

 private:
  Crew& crew_;
};

}  // namespace

bool were_threads_short() { return was_refused_a_thread; }

std::size_t core_count() { return std::min(os::usable_cores(), most_workers); }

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
          .cores = workers <= 2 ? 2 : std::max<std::size_t>(core_count(), 2)};
}

}  // namespace hopacsota::policies
