#pragma once

// What a name that is not local can stand for. One address is one definition, in every package that sees it.

#include <tsl/robin_map.h>

#include <array>
#include <vector>

#include "core/diagnostics/nearest.h"
#include "core/infer/type.h"
#include "core/syntax/nodes.h"

namespace hopacsota::core::infer {

class CheckedFile;

enum class GlobalKind : std::uint8_t {
  /// `type->module` has the members.
  module,
  /// An `inl` or a `let`, recursive or not: `definition->term`.
  term,
  /// The node is a `Constructor`.
  constructor,
  /// The node is a `Prototype`.
  prototype,
  /// A function of `definition->parameters` that gives `definition->type`.
  alias,
  /// The node is a `Nominal`.
  nominal,
  /// `i32`, `heap` and their like, which have no definition: `type` is a primitive, or has a `lambda` per parameter.
  builtin_type,
  /// `number` and its like.
  builtin_constraint,
};

struct Global {
  GlobalKind sort = GlobalKind::term;
  BuiltinConstraint constraint = {};
  Name name;
  /// Neither is set for a module or a builtin.
  const CheckedFile* file = nullptr;
  const syntax::Definition* definition = nullptr;
  /// The type of a term, or the type that the name denotes. Bottom-up terms have none.
  const Type* type = nullptr;
  /// Of a module: the type that had its name before, which the name still means where it is applied.
  const Global* hidden_type = nullptr;
};

/// A nominal or a union: `definition->parameters` and `definition->type`.
struct Nominal : Global {
  const Kind* kind = &star;
  std::span<const Type* const> parameters;
  bool is_union = false;
  /// For a union, a record of its cases, each ranked by its position in the source.
  const Type* body = nullptr;
  /// For these, the field of `body` is the whole type of the constructor.
  std::span<const Name> generalized_cases;
};

/// The function that makes a nominal, or one case of a union. Its file and definition are the nominal's.
struct Constructor : Global {
  const Nominal* nominal = nullptr;
  /// None unless the nominal is a union.
  const syntax::UnionCase* union_case = nullptr;
};

struct Prototype : Global {
  /// The kind of the type that selects an instance.
  const Kind* kind = &star;
};

inline const Nominal& as_nominal(const Global* global) { return *static_cast<const Nominal*>(global); }
inline const Constructor& as_constructor(const Global* global) { return *static_cast<const Constructor*>(global); }
inline const Prototype& as_prototype(const Global* global) { return *static_cast<const Prototype*>(global); }

/// The body is `definition->term`.
struct Instance {
  const Global* prototype;
  const Global* nominal;
  const CheckedFile* file;
  const syntax::Definition* definition;
  /// The variables that the nominal is applied to.
  std::span<const Type* const> parameters;
  /// That of its package.
  std::size_t precedence;
};

/// A name can mean a term, a type and a constraint at once. A module is all three.
enum class Space : std::uint8_t { term, type, constraint };
inline constexpr std::array spaces = {Space::term, Space::type, Space::constraint};

/// What a file, a folder or a package exports.
class Module {
 public:
  struct Member {
    Name name;
    std::array<const Global*, spaces.size()> globals = {};
    /// A bit for each `Role` that it has had.
    std::uint8_t roles = 0;

    const Global* operator[](Space space) const { return globals[static_cast<std::size_t>(space)]; }
  };
  /// The sorts of member that opening a module has to look at.
  enum class Role : std::uint8_t { module, type, union_case };

  Module() = default;
  /// A layer of a scope, in which what `before` has can be found too, and is no member.
  explicit Module(const Module* before) : before_(before) {}
  /// The same for a module that hides what is before the layer. It takes the place of copying the members.
  void lay_over(const Module* opened) { opened_ = opened; }

  const Global* find(Space space, Name name) const {
    const Global* global = find_member(space, name);
    return global != nullptr || before_ == nullptr ? global : find_beneath(space, name);
  }
  /// In the order of their first definitions.
  std::span<const Member> members() const { return members_; }
  /// The positions of the members that have had a role.
  std::span<const std::uint32_t> positions(Role role) const { return positions_[static_cast<std::size_t>(role)]; }

  void offer(Space space, Nearest& nearest, bool only_modules = false) const {
    for (const Member& member : members_) {
      if (member[space] != nullptr && (!only_modules || member[space]->sort == GlobalKind::module))
        nearest.offer(member.name.text());
    }
  }

  void define(Space space, Name name, const Global* global) {
    const auto [found, is_new] = indices_.try_emplace(name, static_cast<std::uint32_t>(members_.size()));
    if (is_new) members_.push_back({name});
    members_[found->second].globals[static_cast<std::size_t>(space)] = global;
    if (space == Space::term && global->sort == GlobalKind::term) return;
    if (global->sort == GlobalKind::module) give_role(found->second, Role::module);
    if (space == Space::type) give_role(found->second, Role::type);
    if (global->sort == GlobalKind::constructor && as_constructor(global).union_case != nullptr)
      give_role(found->second, Role::union_case);
  }

 private:
  const Global* find_member(Space space, Name name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? nullptr : members_[found->second][space];
  }

  [[gnu::noinline]] const Global* find_beneath(Space space, Name name) const {
    const Global* global = nullptr;
    for (const Module* layer = this; global == nullptr && layer->before_ != nullptr; layer = layer->before_) {
      if (layer->opened_ != nullptr) global = layer->opened_->find_member(space, name);
      if (global == nullptr) global = layer->before_->find_member(space, name);
    }
    return global;
  }

  void give_role(std::uint32_t position, Role role) {
    const unsigned bit = 1U << static_cast<unsigned>(role);
    if ((members_[position].roles & bit) != 0) return;
    members_[position].roles |= bit;
    positions_[static_cast<std::size_t>(role)].push_back(position);
  }

  std::vector<Member> members_;
  tsl::robin_map<Name, std::uint32_t> indices_;
  std::array<std::vector<std::uint32_t>, 3> positions_;
  const Module* before_ = nullptr;
  const Module* opened_ = nullptr;
};

/// The module's namesake among its members, which lends it the members that it lacks; or none.
inline const Module* index_of(const Module& module, Name name, Space space) {
  const Global* index = name ? module.find(space, name) : nullptr;
  return index != nullptr && index->sort == GlobalKind::module ? index->type->module : nullptr;
}

/// `name.member`. The name is none in a dialect without index modules.
inline const Global* pick(const Module& module, Name name, Space space, Name member) {
  const Global* own = module.find(space, member);
  const Module* index = own == nullptr ? index_of(module, name, space) : nullptr;
  return index != nullptr ? index->find(space, member) : own;
}

}  // namespace hopacsota::core::infer
