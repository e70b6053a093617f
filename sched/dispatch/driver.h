#pragma once

#include <cstddef>
#include <string_view>

#include "sched/cells/cell.h"

namespace hopacsota::sched {

class Dispatcher;

/// The bodies that could run. How they are ordered is the driver's affair.
class ReadyQueue {
 public:
  virtual void insert(Cell& cell) = 0;
  virtual void erase(const Cell& cell) = 0;
  virtual void clear() = 0;
  virtual std::size_t size() const = 0;

 protected:
  ~ReadyQueue() = default;
};

/// Decides which body each worker enters next.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Runs bodies until the run is over.
  virtual void drive(Dispatcher& dispatcher, std::string_view phase) = 0;
  /// A running body has made work that an idle worker should take. The dispatcher's lock is held.
  virtual void offer_work() {}
};

}  // namespace hopacsota::sched
