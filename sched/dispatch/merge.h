#pragma once

// The merge turns the bodies' lists into canonical order, while they are still being written.
//
// It walks depth first from the root, with the open bodies on an explicit path. At the first reference to a name key it
// binds the key to that reference's cell, and goes into the cell's list; later references expand nothing. When it comes
// to the end of a list whose body has not ended it rests there: that body is the *cursor*, and it is exactly what
// `inline` would be running at this point. So whatever `inline` decides by being where it is (the order of effects, the
// first failure, a cycle, the depth of nesting, the totals) the merge decides by the same test on its own path, and
// nothing that a body did ahead of the cursor matters until the walk gets to it.
//
// A cycle that recovers is the one thing that flows back. The await that closes it waits, since its callee cannot end
// first, until the walk comes there and tells it so. Only a fork that nobody awaits lets the callee end first; if the
// caller has then gone on with the real answer, the build restarts.

#include <cstddef>
#include <vector>

#include "sched/cells/cell.h"

namespace hopacsota::sched {

/// The walk of one run. Calls never overlap.
class Merge {
 public:
  class Listener {
   public:
    /// The cell's name key has just been bound to it.
    virtual void bound(Cell& cell) = 0;
    virtual void closed(Cell& cell) = 0;
    /// The cell's await has just been answered with a cycle, and it may be waiting.
    virtual void told_of_cycle(Cell& cell, Binding& awaited) = 0;
    /// How many bodies a cell is nested in, when `open` are on the path.
    virtual std::size_t depth_of(const Cell& /*cell*/, std::size_t open) { return open; }

   protected:
    ~Listener() = default;
  };

  Merge(Listener& listener, Monitor& monitor, Meter& meter, std::size_t nesting_limit, std::uint32_t run)
      : listener_(listener), monitor_(monitor), meter_(meter), nesting_limit_(nesting_limit), run_(run) {}

  void begin(Cell& root);
  /// Walks as far as the lists go.
  void advance();
  /// Ends the run, so that `finish` throws this.
  void abort(std::exception_ptr exception);

  bool is_over() const { return is_over_; }
  /// Only until the run is over.
  Cell& cursor() const {
    HOPACSOTA_CHECK(!path_.empty(), "a run that is not over has an open body");
    return *path_.back().cell;
  }

  /// Once the run is over and no body is running.
  Merged<void> finish();

 private:
  struct Open {
    Cell* cell;
    const std::atomic<const Entry*>* next;
  };

  void visit(const Reference& reference);
  void visit(const Acceptance& acceptance);
  void visit(const Recovery& recovery);
  void visit(const Comparison& comparison);
  void visit(const Effect& effect);
  void visit(const EndOfPrologue& end);

  void expand(Cell& cell, Site site);
  void close(Cell& cell);
  void stop(Stop stop, const Reference* last = nullptr);

  Listener& listener_;
  Monitor& monitor_;
  Meter& meter_;
  std::size_t nesting_limit_;
  std::uint32_t run_;
  std::vector<Open> path_;
  bool is_over_ = false;
  Merged<void> merged_;
  std::exception_ptr exception_;
};

}  // namespace hopacsota::sched
