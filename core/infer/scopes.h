#pragma once

#include <array>
#include <vector>

#include "core/base/scoped_names.h"
#include "core/infer/layer.h"

namespace hopacsota::core::infer {

struct PendingMentions;
struct LocalDraft;

/// A local name. In bottom-up code it has no type.
struct Local {
  const Type* type = nullptr;
  /// Set while the name's own recursive block is being inferred.
  PendingMentions* pending = nullptr;
  /// Set meanwhile too, if the block is at the top of a file.
  const Global* definition = nullptr;
  /// In place of the type, for an update of a wide record.
  LocalDraft* draft = nullptr;
};

/// What a name means at one place: a global, a local, or nothing.
struct Meaning {
  const Global* global = nullptr;
  Local local;
  bool is_bound = false;
};

/// The names in scope: the layers of the package, from the builtins to the current file, and then the locals.
class Scopes {
 public:
  /// Gives the globals that the layer had before a moment.
  void stand_at(const Layer& layer, Moment now) {
    layer_ = &layer;
    now_ = now;
  }

  const Global* find_global(Space space, Name name) const { return layer_->find(space, name, now_); }
  bool is_ambiguous(const Global* global) const { return layer_->is_ambiguous(global, now_); }

  Meaning find(Space space, Name name) const {
    const auto* local = space == Space::constraint ? nullptr : locals_[static_cast<std::size_t>(space)].find(name);
    for (auto open = opens_.rbegin(); open != opens_.rend(); ++open) {
      if (local != nullptr && local->opens_before >= open->position) break;
      if (const Global* global = open->module->find(space, name)) return {global, {}, true};
    }
    if (local != nullptr && !(space == Space::type && local->is_hidden(hidden_types_))) {
      return {nullptr, local->local, true};
    }
    const Global* global = find_global(space, name);
    return {global, {}, global != nullptr};
  }

  void offer(Space space, Nearest& nearest, bool only_modules = false) const {
    layer_->offer(space, now_, nearest, only_modules);
    if (only_modules) return;
    for (const Open& open : opens_) open.module->offer(space, nearest);
    if (space == Space::constraint) return;
    const auto& locals = locals_[static_cast<std::size_t>(space)];
    for (std::size_t position = 0; position < locals.size(); ++position) nearest.offer(locals.name_at(position).text());
  }

  /// Whether a local, or a module opened inside the definition, has a type of this name.
  bool has_inner_type(Name name) const {
    for (const Open& open : opens_) {
      if (open.module->find(Space::type, name) != nullptr) return true;
    }
    return locals_[static_cast<std::size_t>(Space::type)].find(name) != nullptr;
  }

  void bind(Space space, Name name, Local local = {}) {
    auto& names = locals_[static_cast<std::size_t>(space)];
    names.bind(name, {local, opens_.size(), names.size()});
  }
  void open(const Module* module) { opens_.push_back({module, opens_.size() + 1}); }
  /// Makes the local types bound so far invisible.
  void hide_local_types() { hidden_types_ = locals_[static_cast<std::size_t>(Space::type)].size(); }

  /// Ends what was bound, opened or hidden during its life.
  class Block {
   public:
    explicit Block(Scopes& scopes)
        : scopes_(scopes),
          terms_(scopes.locals_[0].size()),
          types_(scopes.locals_[1].size()),
          opens_(scopes.opens_.size()),
          hidden_types_(scopes.hidden_types_) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
      scopes_.locals_[0].keep(terms_);
      scopes_.locals_[1].keep(types_);
      while (scopes_.opens_.size() > opens_) scopes_.opens_.pop_back();
      scopes_.hidden_types_ = hidden_types_;
    }

   private:
    Scopes& scopes_;
    std::size_t terms_;
    std::size_t types_;
    std::size_t opens_;
    std::size_t hidden_types_;
  };

 private:
  struct Entry {
    Local local;
    std::size_t opens_before;
    std::size_t position;

    bool is_hidden(std::size_t hidden) const { return position < hidden; }
  };
  struct Open {
    const Module* module;
    /// From 1.
    std::size_t position;
  };

  const Layer* layer_ = nullptr;
  Moment now_ = 0;
  std::array<ScopedNames<Entry>, 2> locals_;
  std::vector<Open> opens_;
  std::size_t hidden_types_ = 0;
};

}  // namespace hopacsota::core::infer
