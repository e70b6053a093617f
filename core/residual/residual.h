#pragma once

// What evaluation leaves for run time. Values are flattened to the variables and literals in them.

#include <cstdint>
#include <span>

#include "core/residual/place.h"
#include "core/residual/type.h"
#include "sched/kind.h"

namespace hopacsota::core::residual {

/// A run-time variable or a literal.
struct Atom {
  Type type;
  /// The variable's number, or the literal's bits.
  Word bits;
  bool is_variable;

  Literal literal() const { return {type.primitive(), bits}; }
};
using Atoms = std::span<const Atom>;

/// One value of a statement. In a macro it may be text or a type instead, and in `write_field` a field's name.
struct Argument {
  Atoms atoms;
  lowered::PieceKind kind = lowered::PieceKind::term;
  Word content = 0;

  Name text() const { return Name::from_word(content); }
  Type type() const { return Type(content); }
};

enum class Operation : std::uint8_t {
  /// Ends a block with its one argument.
  give,
  /// The arguments are those of the builtin, less the types. `While` has the arguments and the callee of its
  /// condition, and like `Do` and `Indent` one arm. `UnionUntag` has an arm a tag, and then the fallback.
  builtin,
  macro,
  call_method,
  make_closure,
  /// A `join_backend`.
  call_other_backend,
  /// A closure and its argument.
  apply,
  /// A condition, and two arms.
  branch,
  /// The union is the subject, and the case's index the detail.
  box,
  /// One or two unions. The arms are sorted by name; the fallback, if any, is last.
  match,
  array_literal,
  /// A layout; the field's name is the detail.
  read_field,
  /// A layout, the value, and the names of the path.
  write_field,
};

struct Statement;
struct Specialization;
using Block = std::span<const Statement>;

struct Arm {
  static constexpr std::uint32_t fallback = UINT32_MAX;

  Block block;
  std::uint32_t case_index = fallback;
  /// The variables that take the payload of each matched union.
  std::span<const Argument> bindings = {};
};

struct Statement {
  Operation operation;
  Builtin builtin = {};
  /// It ends its block, and its result is the block's.
  bool is_tail = false;
  /// The type that the operation is about: a union, an element, or the operand of `SizeOf`.
  Type subject = {};
  Word detail = 0;
  std::span<const Argument> arguments = {};
  std::span<const Arm> arms = {};
  /// The type of the result, and the variables that take it.
  Type type = {};
  Atoms results = {};
  Place place = {};

  static Statement of(Builtin builtin, Type subject = {}) {
    return {.operation = Operation::builtin, .builtin = builtin, .subject = subject};
  }
  bool is(Builtin other) const { return operation == Operation::builtin && builtin == other; }
  Atoms atoms(std::size_t argument) const { return arguments[argument].atoms; }
  sched::Label<Specialization> callee() const { return {sched::from_word<sched::Binding>(detail)}; }
};

/// What a function of the output is.
enum class Role : std::uint8_t { main, method, condition, closure };

/// A label and a role in one word. That of `main` is zero.
struct Callee {
  Word word = 0;

  static Callee of(const Statement& call) {
    const Role role = call.operation == Operation::call_method    ? Role::method
                      : call.operation == Operation::make_closure ? Role::closure
                                                                  : Role::condition;
    return {call.detail | static_cast<Word>(role)};
  }
  Role role() const { return static_cast<Role>(word & role_bits); }
  sched::Label<Specialization> label() const { return {sched::from_word<sched::Binding>(word & ~role_bits)}; }
  Callee as_method() const { return {(word & ~role_bits) | static_cast<Word>(Role::method)}; }

  static constexpr Word role_bits = 3;
};

/// What code generation needs in order to share out a function, without reading its statements.
struct Outline {
  /// In order, and with repeats.
  std::span<const Callee> callees = {};
  std::size_t statements = 0;
};

/// An evaluated method or closure, or `main`.
struct Specialization {
  /// The variables that it captures.
  Atoms parameters = {};
  /// The variables of a closure's argument.
  Atoms argument = {};
  /// A method's result, or a closure's whole type.
  Type type;
  Block block;
  /// The name that the source asks for, if any.
  Name output_name = {};
  Outline outline = {};
};

}  // namespace hopacsota::core::residual
