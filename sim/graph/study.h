#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/graph/body_table.h"
#include "sim/graph/graph.h"
#include "sim/graph/list_scheduler.h"

namespace hopacsota::sim {

/// A way to shorten a chain.
struct Technique {
  enum class Change : std::uint8_t {
    /// Callers go on without waiting for the body.
    no_wait,
    /// The body starts with its stage.
    early_start,
    /// The body's own cost is shared among the workers.
    split,
  };
  /// A stable word for programs.
  std::string id;
  /// As advice: `split this body`.
  std::string advice;
  Change change;
  /// The kinds of body that it applies to; if there are none, any.
  std::vector<std::string> kinds = {};
  /// The engine cannot do it.
  bool is_simulated_only = true;
  /// It is applied to every body of its kinds at once.
  bool is_wholesale = false;
  /// How to write it at a place in the source.
  std::function<std::string(const Origin&)> spelling = nullptr;
  /// The kinds that it never applies to.
  std::vector<std::string> spared_kinds = {};
};

/// Starting a body speculatively and splitting one, which make sense for any graph.
std::vector<Technique> general_techniques();

/// The same program built in another way that is open to the user.
struct Alternative {
  std::string id;
  std::string advice;
  Shape shape;
  std::shared_ptr<const TaskGraph> whole_build = nullptr;
};

struct StudyOptions {
  /// At least one, and none is zero.
  std::vector<std::size_t> workers = {1, 2, 4, 8};
  Priority priority = {};
  /// As in `Machine`. They change the schedules, and not the work or the span. A whole build takes them times its
  /// `TaskGraph::units_per_step`.
  Cost fork_cost = 0;
  Cost cutoff = 0;
  std::vector<Technique> techniques = general_techniques();
  std::vector<Alternative> alternatives = {};
  bool wants_timeline = false;
  bool wants_bodies = false;
  /// If either has several, each pair of them is simulated too.
  std::vector<Priority> compared_priorities = {};
  std::vector<Cost> compared_cutoffs = {};
  std::size_t most_chains = 3;
};

/// Some of the bodies, and their cost.
struct Share {
  Origin origin;
  std::size_t bodies = 0;
  Cost cost = 0;
  Cost largest = 0;
  /// Only for a kind: its part of the critical chain, the references to its bodies, and those that need their end.
  Cost span = 0;
  std::size_t references = 0;
  std::size_t waits = 0;
};

struct Advice {
  std::string id;
  std::string text;
  /// What to apply it to. It is empty if that is the whole program.
  Origin origin;
  bool is_simulated_only = true;
  Cost span = 0;
  /// On the most workers asked about, against the work of the program as it is.
  double speedup = 1;
  /// Less than before only if the program is built in another way.
  Cost work = 0;
  std::string spelling = {};
};

/// A longest path of segments, each of which had to wait for the one before.
struct Chain {
  Cost span = 0;
  std::size_t bodies = 0;
  /// The origins that cost it anything, in the order that it first meets them.
  std::vector<Share> links;
  /// The best first.
  std::vector<Advice> advice;
};

struct Prediction {
  std::size_t workers = 1;
  Cost makespan = 0;
  double speedup = 1;
  /// What the bounds of a greedy schedule allow, if forks are free.
  double least_speedup = 1;
  double most_speedup = 1;
  std::vector<Cost> stage_lengths;
};

/// The schedules under another priority or cutoff.
struct Variation {
  Priority priority;
  Cost cutoff = 0;
  std::vector<Prediction> schedules = {};
};

struct StageTotals {
  std::string name;
  Cost work = 0;
  Cost span = 0;

  double parallelism() const;
};

struct PhaseTotals {
  std::string name;
  Cost work = 0;
  /// Its part of the critical chain.
  Cost span = 0;
};

struct Figures {
  std::string unit;
  Cost work = 0;
  Cost span = 0;
};

/// A study beside an earlier one of the same program.
struct Earlier {
  /// Both have a whole build, and these are its figures.
  bool is_whole_build = false;
  Figures before;
  Figures now;

  /// 0.05 for a span that is 5% longer now.
  double span_growth() const;
};

/// The schedule on the most workers asked about.
struct SlicedSchedule {
  struct Entry {
    Slice slice;
    OriginIndex origin;
    /// It is on the first chain, or leads to it within its body.
    bool is_critical;
  };
  std::size_t workers = 0;
  Cost makespan = 0;
  std::vector<Entry> entries;
  std::vector<Origin> origins;
};

/// A speedup over one worker, as predicted and as seen.
struct Measurement {
  std::size_t workers;
  /// A stage's name, or empty for the whole build.
  std::string stage;
  double milliseconds;
  double predicted;
  double measured;

  double error() const { return predicted / measured - 1; }
};

struct Study {
  std::string name;
  std::string unit;
  /// Anything but `ok` says why the program could not be built, and the rest is empty.
  std::string status = "ok";
  Priority priority;
  Cost fork_cost = 0;
  Cost cutoff = 0;
  std::size_t bodies = 0;
  Cost work = 0;
  Cost span = 0;
  std::vector<StageTotals> stages;
  std::vector<Prediction> schedules;
  /// The first is the program's. Each later one is what is left once the best advice for the one before is taken.
  std::vector<Chain> chains;
  /// Only `Origin::kind` is set.
  std::vector<Share> kinds;
  /// Every origin, the heaviest first.
  std::vector<Share> heaviest;
  /// The bodies that refer to no other.
  Share leaves;
  /// With unlimited workers: the mean number of bodies that can run, in equal parts of the span.
  std::vector<double> frontier;
  SlicedSchedule timeline;
  std::vector<Measurement> measurements;
  std::vector<Variation> variations = {};
  /// Empty unless `StudyOptions::wants_bodies`.
  BodyTable table = {};
  /// As in `TaskGraph`.
  std::vector<std::pair<std::string, std::string>> settings = {};
  /// Left to the caller, for a program that is one size of a series.
  std::string series = {};
  std::size_t size = 0;
  /// The study of `TaskGraph::whole_build`, if there is one.
  std::shared_ptr<Study> whole_build = nullptr;
  /// Only in the study of a whole build. Serial work is that of the merge, and whatever else has to run alone.
  std::vector<PhaseTotals> phases = {};
  Cost serial_work = 0;
  std::vector<WeighedCount> counts = {};
  /// Left to `sim/graph/baseline.h`. A breach is a sentence about a limit that the study does not keep.
  std::optional<Earlier> earlier = {};
  /// Where it has no earlier study: one that matched nothing either.
  std::optional<std::string> possible_earlier_name = {};
  std::vector<std::string> breaches = {};

  /// That of the whole build, or else this.
  const Study& widest() const { return whole_build ? *whole_build : *this; }
  double serial_share() const;
  double parallelism() const;
  std::size_t most_workers() const;
};

/// Throws `BadGraph` if bodies wait for each other, or one never starts.
Study study(const TaskGraph& graph, const StudyOptions& options = {});

/// `work / time`, which is 1 for a graph that costs nothing.
double speedup(Cost work, Cost time);

}  // namespace hopacsota::sim
