#pragma once

#include <optional>

#include "sched/body.h"
#include "sched/cells/cell_store.h"
#include "sched/dispatch/lead.h"
#include "sched/execute.h"
#include "sched/support/fiber.h"

namespace hopacsota::sched {

class Dispatcher;

/// A real or a simulated thread. It is kept off its neighbours' cache lines.
struct alignas(64) Worker {
  std::uint32_t index = 0;
  CellStore store;
  /// Scratch space for a name key.
  std::vector<Word> name;
  /// The body that it holds.
  Cell* cell = nullptr;
  Lead::Tally tally;
  /// How many requests it has settled since it last had the merge's lock.
  std::uint32_t unmerged = 0;
  /// What it has counted in this run, if it has a thread of its own.
  Statistics statistics;
};

/// A body on a fiber of its own. It never changes its own state: it switches out with a request, and its worker acts on
/// that. So no other worker can see it as parked while it is still on this one's stack.
class Task : public Body {
 public:
  enum class Request : std::uint8_t {
    /// Only in simulation: it can go on, with `operation`.
    step,
    /// It saw `awaited` pending.
    wait,
    yield,
    /// It has forked `awaited`, which is to run in its place.
    fork,
    announce,
    end,
    abandon,
  };

  /// A task that is simulated switches out before every operation.
  Task(Dispatcher& dispatcher, Cell& cell, bool is_simulated);
  virtual ~Task() = default;

  /// Runs the body until its next request.
  virtual void go_on(Worker& worker);
  /// Makes the next `go_on` unwind the body.
  void condemn() { is_condemned_ = true; }

  /// Runs `Kind::write_name_key` with this body as the caller.
  Key name_key(Worker& worker, const KindBase& kind, Words key);

  Request request() const { return request_; }
  Operation operation() const { return operation_; }
  Site site() const { return site_; }
  Cell& awaited() const { return *awaited_; }

  void expect_same(Expectation expected, Expectation observed, Site site) override;
  void emit(std::uint32_t channel, std::string_view text) override;

 protected:
  /// The answer that a cell has published, if any.
  virtual std::optional<Reply> reply_from(const Cell& source);
  /// Adds to the body's list.
  virtual void append(const Entry::What& what);

 private:
  const Binding* fork_erased(const KindBase& kind, Words key, Site site) override;
  Reply await_erased(const KindBase& kind, Words key, Site site) override;
  void poll_erased(std::size_t bytes_held) override;

  void run() noexcept;
  Request run_part();
  Cell& refer(const KindBase& kind, Words key, Need need, Site site);
  Cost cost() const;
  void step(Operation operation, Site site = nullptr);
  void switch_out(Request request);

  Dispatcher& dispatcher_;
  Fiber::Handle fiber_;
  Stack stack_;
  Worker* worker_ = nullptr;
  bool is_simulated_;
  bool is_condemned_ = false;
  Request request_ = Request::step;
  Operation operation_;
  Site site_ = nullptr;
  Cell* awaited_ = nullptr;
  std::uint64_t entered_ = 0;
};

}  // namespace hopacsota::sched
