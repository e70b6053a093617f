#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/graph/graph.h"

namespace hopacsota::sim {

/// Which ready body a free worker takes.
struct Priority {
  enum class Rule : std::uint8_t { critical_path, fifo, leaves_first, id, random };
  Rule rule = Rule::critical_path;
  std::uint64_t seed = 0;
};

/// Reads `critical-path`, `fifo`, `leaves-first`, `id` or `random:SEED`.
std::optional<Priority> parse_priority(std::string_view text);
std::string spelling(Priority priority);

struct Machine {
  static constexpr std::size_t unlimited = SIZE_MAX;

  std::size_t workers = unlimited;
  Priority priority = {};
  /// What a caller pays to start a body that it does not wait for.
  Cost fork_cost = 0;
  /// A body that costs less than this runs in its first caller's place instead of being forked.
  Cost cutoff = 0;
};

/// A time for which one worker runs one body.
struct Slice {
  BodyIndex body;
  std::uint32_t worker;
  Cost start;
  Cost end;
};

/// Why a segment could start when it did.
struct Cause {
  static constexpr BodyIndex none = UINT32_MAX;

  /// The body that started or woke it; none if it just followed the segment before it, or started the first stage.
  BodyIndex body = none;
  /// The segment of that body that had just ended.
  std::uint32_t segment = 0;
};

/// Why a schedule could not end.
struct Stall {
  BodyIndex body;
  /// The bodies that it waits for, in turn, up to itself. If there are none, nothing ever starts it.
  std::vector<BodyIndex> cycle;
};

/// When a body was first asked for, and when it ended.
struct Life {
  Cost start;
  Cost end;
  std::uint32_t stage;
};

struct Schedule {
  Cost makespan = 0;
  std::vector<Cost> stage_lengths;
  std::optional<Stall> stall;
  /// The segment that ended last.
  Cause last;
  /// The rest is filled only if details are asked for.
  std::vector<Slice> slices;
  std::vector<Life> lives;
  /// By segment, as `Shape::first_segment` numbers them.
  std::vector<Cause> causes;
  /// A body for each segment, in the order that the segments ended.
  std::vector<BodyIndex> order;
};

enum class Detail : std::uint8_t { makespan, slices, everything };

/// A greedy schedule: no worker idles while a body is ready. As in the engine, a body keeps its worker until it has to
/// wait, and an awaited body that has not started runs in its caller's place. What costs nothing needs no worker.
/// `levels`, from `remaining_paths`, is needed only for the critical-path rule.
Schedule run_list_scheduler(const Shape& graph, const Machine& machine, Detail detail,
                            std::span<const Cost> levels = {});

/// For each segment, the longest path from its start to the end of its stage, in a schedule with every detail.
std::vector<Cost> remaining_paths(const Shape& graph, const Schedule& unlimited);

}  // namespace hopacsota::sim
