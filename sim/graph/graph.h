#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::sim {

/// Steps, nanoseconds, or whatever unit a graph names.
using Cost = std::uint64_t;
/// The unit of a graph whose costs are measured times.
inline constexpr std::string_view time_unit = "ns";
/// A body's position in its graph.
using BodyIndex = std::uint32_t;
using OriginIndex = std::uint32_t;

enum class Need : std::uint8_t {
  /// The caller goes on.
  fork,
  /// The caller goes on once the body has announced its answer, or else has ended.
  await,
  /// The caller goes on, and only the merge looks at the result.
  expect,
  /// Made by a body to itself: its answer is known from here on, and the rest of it is forked.
  announce,
  /// The caller goes on once the body has ended, and does not start it. This is how the merge follows the others.
  trail,
};

std::string_view spelling(Need need);

struct Reference {
  /// How much of its own cost the caller has spent by then.
  Cost offset;
  BodyIndex target;
  Need need;

  bool operator==(const Reference&) const = default;
};

/// A function that ran inside some bodies, and the steps that a sample found it to take there.
struct Inlined {
  std::string name;
  std::string position;
  /// With all that it inlines in turn, and without.
  Cost steps = 0;
  Cost own_steps = 0;

  bool operator==(const Inlined&) const = default;
};

/// What the bodies made from one piece of source have in common.
struct Origin {
  std::string kind;
  std::string name;
  /// `file:line:column`, or empty.
  std::string position;
  /// Only in a whole build.
  std::string phase = {};
  /// The heaviest first.
  std::vector<Inlined> inlined = {};

  bool operator==(const Origin&) const = default;
};

/// How much there is of one kind of work.
struct Count {
  std::string kind;
  Cost steps = 0;
  Cost bodies = 0;
  Cost references = 0;

  bool operator==(const Count&) const = default;
};

/// What each step, body and reference of one kind costs.
struct Weight {
  std::string kind = {};
  /// What reports count it under.
  std::string phase = {};
  Cost step = 0;
  Cost body = 0;
  Cost reference = 0;

  Cost of(Cost steps, Cost bodies, Cost references) const {
    return step * steps + body * bodies + reference * references;
  }
  bool operator==(const Weight&) const = default;
};

struct WeighedCount {
  Count count;
  Weight weight;

  bool operator==(const WeighedCount&) const = default;
};

/// A part of a build that starts when all that came before it has ended.
struct Stage {
  std::string name;
  /// The bodies that start with it.
  std::vector<BodyIndex> roots;

  bool operator==(const Stage&) const = default;
};

/// A graph that cannot be read or run. The message names the place.
struct BadGraph : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The bodies of a build. One starts at any one of the references to it, or with its stage.
/// A body names its origin by position in a table that `TaskGraph` keeps, so a changed copy of the shape is cheap.
class Shape {
 public:
  /// The references that follow are this body's, in the order of their offsets.
  BodyIndex add_body(OriginIndex origin, Cost cost);
  void add_reference(Reference reference);

  std::size_t size() const { return bodies_.size(); }
  Cost cost(BodyIndex body) const { return bodies_[body].cost; }
  OriginIndex origin(BodyIndex body) const { return bodies_[body].origin; }
  std::span<const Reference> references(BodyIndex body) const {
    return std::span(references_).subspan(bodies_[body].first_reference, bodies_[body].references);
  }

  [[gnu::always_inline]] void prefetch(BodyIndex body) const { __builtin_prefetch(&bodies_[body]); }

  /// A body has a segment before each reference and one after the last. This is the number of its first, among all.
  std::size_t first_segment(BodyIndex body) const { return bodies_[body].first_reference + body; }
  std::size_t segments() const { return references_.size() + bodies_.size(); }
  Cost segment_cost(BodyIndex body, std::uint32_t segment) const {
    const auto made = references(body);
    return (segment < made.size() ? made[segment].offset : cost(body)) - (segment == 0 ? 0 : made[segment - 1].offset);
  }

  /// Whether it refers to no other body.
  bool is_leaf(BodyIndex body) const {
    const auto made = references(body);
    return made.empty() || (made.size() == 1 && made[0].target == body);
  }

  Cost work() const { return work_; }

  bool operator==(const Shape&) const = default;

  std::vector<Stage> stages;

 private:
  struct Body {
    Cost cost;
    std::size_t first_reference;
    std::uint32_t references;
    OriginIndex origin;

    bool operator==(const Body&) const = default;
  };

  std::vector<Body> bodies_;
  std::vector<Reference> references_;
  Cost work_ = 0;
};

/// A shape and what its bodies are called.
struct TaskGraph {
  Shape shape;
  std::vector<Origin> origins;
  std::string unit = "steps";
  /// The names and values of the settings of the build that it is of.
  std::vector<std::pair<std::string, std::string>> settings = {};
  /// For each body, what it was specialized to; or none at all. A file does not keep them.
  std::vector<std::string> keys = {};
  /// The same build with every phase in it, if that is known.
  std::shared_ptr<const TaskGraph> whole_build = nullptr;
  /// Only in a whole build: what its costs were made from, and about what one step of the other graph is in its unit.
  std::vector<WeighedCount> counts = {};
  Cost units_per_step = 1;

  /// `body 12 (name)`, for messages.
  std::string describe(BodyIndex body) const;
  /// Throws `BadGraph` if anything points at no body or origin, or an offset is out of order. Cycles are found by
  /// scheduling.
  void validate() const;

  bool operator==(const TaskGraph& other) const;
};

}  // namespace hopacsota::sim
