#pragma once

// What a name that is not local can stand for. One address is one definition, in every package that sees it.

#include <array>

#include "core/diagnostics/nearest.h"
#include "core/infer/tables.h"
#include "core/infer/type.h"
#include "core/syntax/nodes.h"

namespace hopacsota::core::infer {

struct Batch;
class Notes;

enum class GlobalKind : std::uint8_t {
  /// `type->module` has the members.
  module,
  /// An `inl` or a `let`, recursive or not: `definition->term`. The node is a `TermGlobal`.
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
  /// The position of its package, and its own among that package's globals.
  std::uint32_t package = 0;
  std::uint32_t number = 0;
  Name name;
  /// None for a module or a builtin.
  const syntax::Definition* definition = nullptr;
  /// Of its definition, unless it is a `TermGlobal`.
  const Notes* notes = nullptr;
  /// The type of a constructor or a prototype, or the type that the name denotes.
  const Type* type = nullptr;
  /// Of a module: the type that had its name before, which the name still means where it is applied.
  const Global* hidden_type = nullptr;
};

/// Where the check of a definition will be found: a position in `CheckedBatch::terms`.
struct BatchPlace {
  const Batch* batch = nullptr;
  std::uint32_t position = 0;
};

struct TermGlobal : Global {
  BatchPlace place;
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

/// The function that makes a nominal, or one case of a union. Its definition and notes are the nominal's.
struct Constructor : Global {
  const Nominal* nominal = nullptr;
  /// None unless the nominal is a union.
  const syntax::UnionCase* union_case = nullptr;
};

struct Prototype : Global {
  /// The kind of the type that selects an instance.
  const Kind* kind = &star;
};

inline const TermGlobal& as_term(const Global* global) { return *static_cast<const TermGlobal*>(global); }
inline const Nominal& as_nominal(const Global* global) { return *static_cast<const Nominal*>(global); }
inline const Constructor& as_constructor(const Global* global) { return *static_cast<const Constructor*>(global); }
inline const Prototype& as_prototype(const Global* global) { return *static_cast<const Prototype*>(global); }

/// The body is `definition->term`.
struct Instance {
  const Global* prototype;
  const Global* nominal;
  FileId file;
  const syntax::Definition* definition;
  /// The variables that the nominal is applied to.
  std::span<const Type* const> parameters;
  /// That of its package.
  std::size_t precedence;
  BatchPlace place = {};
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

  const Global* find(Space space, Name name) const {
    const std::uint32_t* number = numbers_.find(name);
    return number == nullptr ? nullptr : members()[*number - 1][space];
  }
  /// In the order of their first definitions.
  std::span<const Member> members() const { return members_.view(); }
  /// The positions of the members that have had a role.
  std::span<const std::uint32_t> positions(Role role) const {
    return positions_[static_cast<std::size_t>(role)].view();
  }

  void offer(Space space, Nearest& nearest, bool only_modules = false) const {
    for (const Member& member : members()) {
      if (member[space] != nullptr && (!only_modules || member[space]->sort == GlobalKind::module))
        nearest.offer(member.name.text());
    }
  }

  void reserve(std::uint32_t count, sched::Arena& arena) {
    members_.reserve(count, arena);
    numbers_.reserve(count, arena);
  }

  void define(Space space, Name name, const Global* global, sched::Arena& arena) {
    std::uint32_t& number = numbers_.at(name, arena);
    if (number == 0) {
      members_.add({name}, arena);
      number = members_.size();
    }
    const std::uint32_t position = number - 1;
    members_[position].globals[static_cast<std::size_t>(space)] = global;
    if (space == Space::term && global->sort == GlobalKind::term) return;
    if (global->sort == GlobalKind::module) give_role(position, Role::module, arena);
    if (space == Space::type) give_role(position, Role::type, arena);
    if (global->sort == GlobalKind::constructor && as_constructor(global).union_case != nullptr)
      give_role(position, Role::union_case, arena);
  }

 private:
  void give_role(std::uint32_t position, Role role, sched::Arena& arena) {
    const unsigned bit = 1U << static_cast<unsigned>(role);
    if ((members_[position].roles & bit) != 0) return;
    members_[position].roles |= bit;
    positions_[static_cast<std::size_t>(role)].add(position, arena);
  }

  ArenaList<Member> members_;
  /// Positions from 1.
  NameTable<std::uint32_t> numbers_;
  std::array<ArenaList<std::uint32_t>, 3> positions_;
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
