#pragma once

// Turns the variables of one definition into slots.
//
// While a definition is lowered, a slot holds its variable's *level*: the number of variables of its sort that are in
// scope where it is bound. What a scope captures is known only at the end of the definition, since a mention of a local
// recursive function captures all that the function does. `finish` then rewrites every level as a slot.
//
// Captures are ordered by level. That order is part of the output: it is the order of a method's parameters.

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "core/code/piece.h"

namespace hopacsota::core::lowered {

enum class Sort : std::uint8_t { term, type };
using Level = std::uint32_t;
enum class ScopeId : std::uint32_t {};

template <class T>
struct BySort {
  T terms = {};
  T types = {};

  T& operator[](Sort sort) { return sort == Sort::term ? terms : types; }
  const T& operator[](Sort sort) const { return sort == Sort::term ? terms : types; }
};

class Frames {
 public:
  static constexpr std::uint32_t nowhere = UINT32_MAX;
  /// The offsets in the code of what a scope's node leaves to `finish`.
  struct Blanks {
    BySort<std::uint32_t> captures = {nowhere, nowhere};
    std::uint32_t frame = nowhere;
    /// The two numbers of captures.
    std::uint32_t counts = nowhere;
  };

  /// Starts in the definition's root scope.
  explicit Frames(Piece& piece) : piece_(piece) {
    scopes_.reserve(16);
    scopes_.emplace_back();
    sites_.reserve(16);
    mentions_.reserve(64);
  }

  Level fresh(Sort sort);
  BySort<Level> levels() const { return levels_; }
  void return_to(BySort<Level> levels) { levels_ = levels; }

  ScopeId current() const { return current_; }
  void open();
  /// Returns to the scope around, and to its levels.
  ScopeId close();
  /// Whether the root scope has variables, for which no frame exists.
  bool root_needs_frame() const { return scopes_[0].ends.terms + scopes_[0].ends.types != 0; }

  /// The slot at this offset holds a level, and lies in the current scope.
  void mention(Sort sort, std::uint32_t offset);
  std::size_t mention_count() const { return mentions_.size(); }
  /// For each of `count` levels from `first`, whether it was mentioned after there were so many `mentions`.
  std::vector<bool> mentioned_terms(std::size_t mentions, Level first, std::size_t count) const;
  /// Of a closed scope that mentions no recursive function. It holds until a scope is opened.
  std::span<const Level> captured(ScopeId scope, Sort sort) {
    return {at(scope).captured[sort].data(), at(scope).captured[sort].size()};
  }
  /// A node in one scope captures for another.
  void connect(ScopeId from, ScopeId to, Blanks blanks) { sites_.push_back({from, to, blanks}); }

  void finish(bool has_recursion);

 private:
  using Levels = boost::container::small_vector<Level, 6>;
  struct Scope {
    ScopeId parent = {};
    /// Its own variables' levels are from `bases` up to `ends`.
    BySort<Level> bases = {};
    BySort<Level> ends = {};
    /// Sorted, once it is closed.
    BySort<Levels> captured = {};
  };
  struct Site {
    ScopeId from;
    ScopeId to;
    Blanks blanks;
  };
  struct Mention {
    ScopeId scope;
    std::uint32_t offset;
    Sort sort;
  };

  Scope& at(ScopeId id) { return scopes_[static_cast<std::size_t>(id)]; }
  static std::uint32_t slot(const Scope& scope, Sort sort, Level level);
  bool pass_captures_up(const Site& site);
  void fill(const Site& site);

  Piece& piece_;
  std::vector<Scope> scopes_;
  std::vector<Site> sites_;
  std::vector<Mention> mentions_;
  ScopeId current_ = {};
  BySort<Level> levels_;
};

}  // namespace hopacsota::core::lowered
