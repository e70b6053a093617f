#pragma once

#include <algorithm>
#include <array>
#include <ranges>

#include "core/infer/global.h"

namespace hopacsota::core::infer {

/// Counts a package's dependencies, statements and modules in the order in which their names come into scope. What a
/// statement sees is what came before its moment.
using Moment = std::uint32_t;
inline constexpr Moment last_moment = UINT32_MAX;

/// The global names that a file, a folder or a package adds to the layer around it. It keeps what each name has meant
/// at every moment, so that definitions can be checked in any order once it is complete.
class Layer {
 public:
  explicit Layer(const Layer* outer) : outer_(outer) {}

  const Global* find(Space space, Name name, Moment now) const {
    for (const Layer* layer = this; layer != nullptr; layer = layer->outer_) {
      if (const Global* global = layer->find_here(space, name, now)) return global;
    }
    return nullptr;
  }

  /// Without the layers around it.
  const Global* find_here(Space space, Name name, Moment now) const {
    const Version* own = version_at(table(space).find(name), now);
    for (const Opened& opened : std::views::reverse(opened_.view())) {
      if (own != nullptr && opened.since <= own->since) break;
      if (opened.since >= now) continue;
      if (const Global* global = opened.module->find(space, name)) return global;
    }
    return own != nullptr ? own->global : nullptr;
  }

  void offer(Space space, Moment now, Nearest& nearest, bool only_modules) const {
    for (const Layer* layer = this; layer != nullptr; layer = layer->outer_) {
      for (const auto& [name, history] : layer->table(space).slots()) {
        const Version* version = name ? version_at(&history, now) : nullptr;
        if (version != nullptr && (!only_modules || version->global->sort == GlobalKind::module))
          nearest.offer(name.text());
      }
      for (const Opened& opened : layer->opened_.view()) {
        if (opened.since < now) opened.module->offer(space, nearest, only_modules);
      }
    }
  }

  /// Whether the constructor has been opened over one of another union.
  bool is_ambiguous(const Global* constructor, Moment now) const {
    return std::ranges::any_of(ambiguities_.view(), [&](const Ambiguity& each) {
      return each.constructor == constructor && each.since < now && now <= each.until;
    });
  }

  // Moments must not decrease from one change to the next.

  void reserve(Space space, std::uint32_t count, sched::Arena& arena) { table(space).reserve(count, arena); }
  void define(Space space, Name name, const Global* global, Moment now, sched::Arena& arena) {
    table(space).at(name, arena).add({global, now}, arena);
  }
  /// Takes the place of defining each member, and makes each later search longer. A name that is defined at the same
  /// moment wins.
  void lay_over(const Module& module, Moment now, sched::Arena& arena) { opened_.add({&module, now}, arena); }
  std::size_t laid_over() const { return opened_.size(); }

  void add_ambiguity(const Global* constructor, Moment now, sched::Arena& arena) {
    ambiguities_.add({constructor, now, last_moment}, arena);
  }
  /// False if there was none.
  bool end_ambiguity(const Global* constructor, Moment now) {
    bool has_ended = false;
    for (std::size_t index = 0; index < ambiguities_.size(); ++index) {
      Ambiguity& each = ambiguities_[index];
      if (each.constructor != constructor || each.until != last_moment) continue;
      each.until = now;
      has_ended = true;
    }
    return has_ended;
  }

 private:
  struct Version {
    const Global* global;
    Moment since;
  };
  struct Opened {
    const Module* module;
    Moment since;
  };
  struct Ambiguity {
    const Global* constructor;
    Moment since;
    Moment until;
  };
  using History = ArenaList<Version>;

  static const Version* version_at(const History* history, Moment now) {
    if (history == nullptr) return nullptr;
    const std::span<const Version> versions = history->view();
    if (versions.back().since < now) return &versions.back();
    const auto later = std::ranges::lower_bound(versions, now, {}, &Version::since);
    return later == versions.begin() ? nullptr : &later[-1];
  }

  NameTable<History>& table(Space space) { return tables_[static_cast<std::size_t>(space)]; }
  const NameTable<History>& table(Space space) const { return tables_[static_cast<std::size_t>(space)]; }

  const Layer* outer_;
  std::array<NameTable<History>, spaces.size()> tables_ = {};
  ArenaList<Opened> opened_;
  ArenaList<Ambiguity> ambiguities_;
};

}  // namespace hopacsota::core::infer
