#pragma once

// What a build does, as one stream. Without a consumer no event is made, and the clock is read only at the ends of a
// run.
//
// There are two families. *Schedule* events say what happens as it happens, and differ from run to run. *Canonical*
// events come from the merge, in depth-first order: they name only the bodies that count, and but for body numbers and
// times they are the same under every policy.

#include "sched/kind.h"

namespace hopacsota::sched {

/// Cells are numbered from 0 in the order of their first claims. The numbers start again after `restarted`.
enum class BodyId : std::uint32_t { none = UINT32_MAX };

enum class Need : std::uint8_t {
  /// The caller goes on at once.
  fork,
  /// The caller needs the answer: the end of the prologue if the body has one (see `merged_announcement`), or else the
  /// end of the body.
  await,
};

/// Why a body left its worker.
enum class Leave : std::uint8_t {
  /// A body that it refers to runs in its place. After a fork it is queued meanwhile.
  called,
  /// It waits for a body that has started elsewhere.
  parked,
  /// It gave way to the body under the merge's cursor.
  yielded,
  /// Its prologue ended, and the rest is queued.
  announced,
  filled,
  failed,
  /// Nothing will read its result.
  abandoned,
};

/// What a body does next on a simulated worker.
enum class Operation : std::uint8_t { start, refer, insert, emit, poll, wait, go_on, announce, finish };

/// What a body has spent itself, without its callees and its waits.
struct Cost {
  std::uint64_t steps = 0;
  std::uint64_t nanoseconds = 0;
};

struct Event {
  enum class Type : std::uint8_t {
    /// An `Engine::run` begins. `text` is its phase.
    phase_began,
    phase_ended,
    /// All that came before is void, and the build starts again under `inline`. `text` is the cause.
    restarted,

    /// The cell `body` is made, by a reference from `other` at `site`. This comes before any other event that names it.
    claimed,
    /// `body` is ready, and no worker has it. It stays so until `entered`, `dropped` or the end of the phase.
    queued,
    /// `body` was queued, and another cell has been bound to its name key.
    dropped,
    /// `worker` starts `body`, or goes on with it.
    entered,
    /// `worker` stops running `body`, because of `leave`. A body that called or parked names `other` and `site`.
    left,
    /// Only in simulation: `worker` takes one step of `body`, which is `operation`, at `site`.
    stepped,

    /// `body` counts: it is a phase's root, or the target of the `merged_reference` just before.
    /// Its own canonical events follow, up to its `closed`.
    expanded,
    /// `body` refers to `other` with `need` at `site`, having spent `cost`. Hits are included, and `other` is the cell
    /// that is bound to the name key. It may have been expanded earlier, in an earlier phase too, or be still open.
    merged_reference,
    /// The prologue of `body` ends, having spent `cost`.
    merged_announcement,
    /// `body` ends, having spent `cost` in all. If the run stops, the bodies that are open are never closed.
    closed,
  };

  Type type = Type::phase_began;
  Need need = Need::fork;
  Leave leave = Leave::filled;
  Operation operation = Operation::start;
  /// From 0. It means nothing in a canonical event.
  std::uint32_t worker = 0;
  BodyId body = BodyId::none;
  BodyId other = BodyId::none;
  /// Since the build began.
  std::uint64_t nanoseconds = 0;
  Cost cost = {};
  std::string_view text = {};

  /// Those of `body`, valid only during the call: `kind->name()`, `kind->describe(key)`, `kind->describe_site(site)`.
  /// For `claimed`, the site is in `other`.
  const KindBase* kind = nullptr;
  Words key = {};
  Site site = nullptr;

  /// A hash of the references that led to the first claim of `body`. It mostly holds from one schedule to another.
  std::uint32_t identity = 0;
  /// How many steps a simulated worker would have taken of `body` so far; in `entered`, `left` and `stepped`.
  std::uint32_t progress = 0;
};

class EventConsumer {
 public:
  virtual ~EventConsumer() = default;

  /// Calls come from any thread, one at a time. It must not throw.
  virtual void consume(const Event& event) = 0;
};

}  // namespace hopacsota::sched
