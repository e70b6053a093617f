#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "sched/events.h"

namespace hopacsota::reports {

/// The state of a build as it runs. An event only updates counts; bodies are described when someone looks.
class Hud final : public sched::EventConsumer {
 public:
  void consume(const sched::Event& event) override;

  /// The counts, and then a line for each worker. Any thread may ask.
  std::vector<std::string> lines() const;
  /// One line about the whole build.
  std::string summary() const;

 private:
  enum class Place : std::uint8_t { elsewhere, frontier, parked };

  struct Worker {
    /// Null while it is idle.
    const sched::KindBase* kind = nullptr;
    sched::Words key;
  };

  void move(sched::BodyId body, Place place);
  void clear();

  mutable std::mutex mutex_;
  std::string phase_ = "starting";
  std::vector<Worker> workers_;
  std::vector<Place> places_;
  std::uint64_t frontier_ = 0;
  std::uint64_t parked_ = 0;
  std::uint64_t filled_ = 0;
  std::uint64_t widest_frontier_ = 0;
  std::uint64_t most_parked_ = 0;
};

}  // namespace hopacsota::reports
