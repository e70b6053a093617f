#pragma once

#include <string_view>

#include "sched/cells/cell.h"

namespace hopacsota::sched {

class Dispatcher;
struct Worker;

/// The bodies that could run. How they are ordered is the driver's affair, and `Dispatcher::enter` has the last word,
/// so a queue may keep a body that it was told to erase. Calls may overlap.
class ReadyQueue {
 public:
  /// It may be there already, and another worker may have taken it since it was queued.
  virtual void insert(Cell& cell, const Worker& worker, bool has_stack) = 0;
  /// It may be absent.
  virtual void erase(const Cell& cell) = 0;
  virtual void clear() = 0;

 protected:
  ~ReadyQueue() = default;
};

/// Decides which body each worker enters next.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Runs bodies until the run is over.
  virtual void drive(Dispatcher& dispatcher, std::string_view phase) = 0;
  /// A running body may have made work for an idle worker. No lock is held.
  virtual void offer_work() {}
};

}  // namespace hopacsota::sched
