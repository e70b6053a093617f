#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

namespace hopacsota::sched {

/// Where idle workers wait. Waking a sleeper costs more than most bodies, so one of them stays awake for a while.
class Bell {
 public:
  using Look = std::function<bool()>;

  virtual ~Bell() = default;

  /// A run begins, which no worker has joined yet.
  void reset() { workers_ = 0; }
  void join();

  /// Returns once there may be news. `has_news` may be asked under the bell's lock, and `listen` is asked over and over
  /// without it. Returns false, at once, if there is no news and every other worker that has joined is asleep.
  bool wait(const Look& has_news, const Look& listen);

  /// Whether nobody would come to new work without a ring. It takes no lock.
  bool wants_ring() const { return wants_ring_.load(); }
  /// Gets one worker on its way, unless one is already. That one rings again if there is more to do.
  void ring();
  void ring_all();

 protected:
  /// Whether a worker listens, and then has a last look, before it sleeps.
  virtual bool is_wary() const { return true; }

 private:
  void update() { wants_ring_ = sleepers_ > 0 && !has_listener_ && !is_waking_; }

  std::mutex mutex_;
  std::condition_variable asleep_;
  std::size_t workers_ = 0;
  std::size_t sleepers_ = 0;
  bool has_listener_ = false;
  bool is_waking_ = false;
  alignas(64) std::atomic<bool> wants_ring_ = false;
};

}  // namespace hopacsota::sched
