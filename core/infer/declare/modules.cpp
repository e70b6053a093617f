// How the members of one module come into a scope, or into another module.

#include "core/infer/declare/declarer.h"

namespace hopacsota::core::infer {
namespace {

bool is_module(const Global* global) { return global != nullptr && global->sort == GlobalKind::module; }

const Global* nothing_earlier(Space /*space*/, Name /*name*/) { return nullptr; }

/// Where members go.
struct IntoModule {
  Module& module;
  sched::Arena& arena;

  const Global* find(Space space, Name name) const { return module.find(space, name); }
  void define(Space space, Name name, const Global* global) const { module.define(space, name, global, arena); }
};

struct IntoLayer {
  Layer& layer;
  Moment now;
  sched::Arena& arena;

  const Global* find(Space space, Name name) const { return layer.find_here(space, name, last_moment); }
  void define(Space space, Name name, const Global* global) const { layer.define(space, name, global, now, arena); }
};

}  // namespace

Module::Member Declarer::as_member(Name name, const Module* module) {
  Global* global = new_global(GlobalKind::module, name);
  global->type = store_.module(module);
  return {name, {global, global, global}};
}

/// `earlier` gives what a name has meant so far, for modules to merge with.
template <class Earlier, class Target>
void Declarer::include(const Module::Member& member, const Earlier& earlier, Target target) {
  // A module is in all three spaces, and so is the one that it merges into.
  const Global* both = nullptr;
  for (const Space space : spaces) {
    const Global* global = member[space];
    if (global == nullptr) continue;
    const Global* old = rules_.dialect->merges_modules && is_module(global) ? earlier(space, member.name) : nullptr;
    if (is_module(old) && old != global) {
      if (both == nullptr) both = merged(member.name, *old->type->module, *global->type->module);
      global = both;
    }
    if (space == Space::type && is_module(global) && rules_.dialect->has_index_modules) {
      const Global* hidden = old != nullptr ? old : target.find(space, member.name);
      if (is_module(hidden)) hidden = hidden->hidden_type;
      if (hidden != nullptr) {
        Global* hiding = new_global(GlobalKind::module, global->name);
        hiding->type = global->type;
        hiding->hidden_type = hidden;
        global = hiding;
      }
    }
    target.define(space, member.name, global);
    ++work_.names;
  }
}

const Global* Declarer::merged(Name name, const Module& earlier, const Module& later) {
  auto* both = arena().make<Module>();
  both->reserve(earlier.members().size() + later.members().size(), arena());
  for (const Module::Member& member : earlier.members()) {
    for (const Space space : spaces) {
      if (member[space] != nullptr) both->define(space, member.name, member[space], arena());
    }
  }
  work_.names += earlier.members().size();
  for (const Module::Member& member : later.members()) include(member, nothing_earlier, IntoModule{*both, arena()});
  return as_member(name, both)[Space::term];
}

void Declarer::add_to(Module& exports, const Module::Member& member) {
  const auto earlier = [&](Space space, Name name) { return exports.find(space, name); };
  include(member, earlier, IntoModule{exports, arena()});
}

void Declarer::make_visible(const Module::Member& member, Merging merging) {
  const auto earlier = [&](Space space, Name name) {
    return merging == Merging::with_visible ? scopes_.find_global(space, name) : nullptr;
  };
  include(member, earlier, IntoLayer{*layer_, moment_, arena()});
}

void Declarer::make_visible(const Module& module, Merging merging) {
  // A module that is not copied makes each later search longer.
  constexpr std::size_t few_layers = 8;
  const std::size_t most_copied = layer_->laid_over() < few_layers ? 16 : 256;
  if (module.members().size() <= most_copied) {
    for (const Module::Member& member : module.members()) make_visible(member, merging);
    return;
  }
  for (const std::uint32_t position : module.positions(Module::Role::module))
    make_visible(module.members()[position], merging);
  layer_->lay_over(module, moment_, arena());
}

void Declarer::open_in_file(const Module& module) {
  const auto union_of = [](const Global* global) {
    const bool is_case =
        global != nullptr && global->sort == GlobalKind::constructor && as_constructor(global).union_case != nullptr;
    return is_case ? as_constructor(global).nominal : nullptr;
  };
  for (const std::uint32_t position : module.positions(Module::Role::union_case)) {
    if (!rules_.dialect->refuses_ambiguities) break;
    const Module::Member& member = module.members()[position];
    const Global* opened = member[Space::term];
    if (union_of(opened) == nullptr) continue;
    const Global* earlier = scopes_.find_global(Space::term, member.name);
    ++work_.names;
    // Opening one more module settles the matter.
    if (!layer_->end_ambiguity(earlier, moment_) && union_of(earlier) != nullptr &&
        union_of(earlier) != union_of(opened))
      layer_->add_ambiguity(opened, moment_, arena());
  }
  make_visible(module, Merging::with_visible);
}

}  // namespace hopacsota::core::infer
