#pragma once

// One run's memory, which the sweep and the runtime both map. The sweep writes the request, and reads the rest once the
// program has ended, however it ended. Most of it is never touched, and so costs nothing.

#include <array>
#include <atomic>
#include <cstdint>

namespace hopacsota::threads {

/// Holds the path of the block's file.
inline constexpr const char* block_variable = "HOPACSOTA_THREADS";

/// A place in the code, the same wherever its module is loaded: 16 bits that stand for its callers, 16 for its module,
/// and its offset there.
using Site = std::uint64_t;
constexpr std::uint32_t offset_of(Site site) { return static_cast<std::uint32_t>(site); }
constexpr std::uint16_t module_of(Site site) { return static_cast<std::uint16_t>(site >> 32U); }

/// Return addresses, innermost first, up to a zero.
using Frames = std::array<Site, 16>;

enum class Operation : std::uint8_t {
  start,
  create,
  join,
  lock,
  try_lock,
  unlock,
  wait,
  signal,
  barrier,
  once,
  futex_wait,
  futex_wake,
  sleep,
  yield,
  /// What follows a call that let other threads go on, in a program whose accesses are not seen.
  go_on,
  read,
  write,
  atomic_read,
  atomic_write,
  finish,
  exit,
};
constexpr bool is_plain(Operation operation) { return operation == Operation::read || operation == Operation::write; }

enum class Strategy : std::uint8_t { canonical, walk, pct, pos, hold, depart };
/// Which plain accesses are scheduling points.
enum class Points : std::uint8_t { none, shared, all };

inline constexpr std::uint32_t no_thread = UINT32_MAX;

/// At its own step `step`, `thread` gives the turn to `next`. Threads are numbered as they are created, from 0.
struct Departure {
  std::uint32_t thread;
  std::uint32_t next;
  std::uint64_t step;
};

struct Request {
  Strategy strategy;
  Points points;
  bool takes_census;
  /// Fills `turns`, and the frames of whatever is reported.
  bool is_detailed;
  /// Adds a turn for each thread that could have been chosen too.
  bool lists_options;
  /// No sweep reads the block, so the runtime says why it ends the program.
  bool is_alone;
  std::uint32_t cores;
  std::uint64_t seed;
  std::uint64_t most_steps;
  /// How many decisions a run is likely to have.
  std::uint64_t usual_decisions;
  Site held_site;
  /// A thread passes that site freely so many times.
  std::uint64_t free_arrivals;
};

enum class Ending : std::uint8_t { by_itself, deadlock, livelock, refused };

struct SiteRecord {
  Site site;
  Operation operation;
  /// Another thread touches what it touches, and one of them writes. Creation and joining do not order the two.
  bool is_shared;
  /// And they hold no lock in common.
  bool is_racy;
  /// Whether the thread that came first came again.
  bool is_repeated;
  std::uint32_t first_thread;
  std::uint64_t first_step;
  std::uint64_t visits;
};

struct Turn {
  enum class Sort : std::uint8_t { usual, departure, option };

  Departure move;
  /// Of all threads together.
  std::uint64_t steps;
  Site site;
  Operation operation;
  Sort sort;
  /// The thread could not have gone on.
  bool is_forced;
};

/// A thread that had not finished when the run was ended for it.
struct Straggler {
  std::uint32_t thread;
  /// The one that holds its lock, or that it joins.
  std::uint32_t waits_for;
  Operation operation;
  bool is_blocked;
  Frames frames;
};

struct Module {
  std::uint16_t number;
  std::array<char, 1022> path;
};

template <class Item, std::size_t Capacity>
struct List {
  static constexpr std::size_t capacity = Capacity;

  /// Null once it is full.
  Item* add(const Item& item) { return size < Capacity ? &(items[size++] = item) : nullptr; }
  Item* begin() { return items.data(); }
  Item* end() { return items.data() + size; }
  const Item* begin() const { return items.data(); }
  const Item* end() const { return items.data() + size; }

  std::size_t size;
  std::array<Item, Capacity> items;
};

/// What is known of a run however it ends.
struct Summary {
  bool is_loaded;
  bool is_instrumented;
  bool has_held;
  Ending ending;
  std::uint32_t threads;
  std::uint32_t departures_taken;
  std::uint64_t decisions;
  std::uint64_t preemptions;
  /// A hash of every switch.
  std::uint64_t schedule;
  std::int32_t crash_signal;
  std::uint32_t crashed_thread;
  Frames crash;
  std::array<char, 600> refusal;
};

/// Holds the path of a `Service`'s file.
inline constexpr const char* service_variable = "HOPACSOTA_THREADS_SERVICE";

/// How the sweep asks a loaded process for a copy of itself. Both counts are futexes.
struct Service {
  std::atomic<std::uint32_t> asked;
  std::atomic<std::uint32_t> answered;
  std::int32_t sweep;
  /// The copy, while it runs.
  std::atomic<std::int32_t> run;
  /// As `wait` gives it; or why there is no copy.
  std::int32_t status;
  std::int32_t error;
  /// The paths of the standard streams.
  std::array<std::array<char, 128>, 3> streams;
};

struct Block {
  Request request;
  /// The one process that has started threads. A script's others only see the virtual machine.
  std::atomic<std::int32_t> process;
  std::atomic<std::uint64_t> steps;
  Summary summary;

  /// Part of the request: sorted sites that are no points under `Points::shared`, and departures by thread and step.
  List<Site, 1U << 18U> private_sites;
  List<Departure, 1U << 20U> departures;

  List<Module, 512> modules;
  List<SiteRecord, 1U << 18U> sites;
  List<Turn, 1U << 20U> turns;
  /// Of the first departures among the turns.
  List<Frames, 256> departure_frames;
  List<Straggler, 1024> stragglers;
};

}  // namespace hopacsota::threads
