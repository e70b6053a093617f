#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/dialect.h"
#include "core/code/nodes.h"
#include "sched/support/interner.h"

namespace hopacsota::core::residual {

using sched::Word;
using sched::Words;

struct Field {
  Name name;
  /// As in `lowered::FieldType`.
  std::uint32_t rank;
  /// Only for `Shape`: in a wide one, these give the positions of the fields in the order of their names' addresses.
  std::uint32_t lookup = 0;

  bool operator==(const Field& other) const { return name == other.name && rank == other.rank; }
  bool precedes(const Field& other) const {
    return rank != other.rank ? rank < other.rank : sorts_before(name, other.name);
  }
};

/// The interned fields of a record, or the cases of a union, in order.
class Shape {
 public:
  explicit Shape(Word word) : interned_(sched::from_word<sched::Interned>(word)) {}
  Word word() const { return sched::to_word(interned_); }

  std::span<const Field> fields() const { return {reinterpret_cast<const Field*>(interned_->data()), size()}; }
  std::size_t size() const { return interned_->bytes / sizeof(Field); }
  Name name(std::size_t index) const { return fields()[index].name; }
  std::optional<std::size_t> find(Name name) const {
    if (size() > longest_scanned) return search(name);
    for (std::size_t index = 0; index < size(); ++index) {
      if (fields()[index].name == name) return index;
    }
    return std::nullopt;
  }
  bool operator==(const Shape&) const = default;

  static constexpr std::size_t longest_scanned = 256;

 private:
  std::optional<std::size_t> search(Name name) const;

  const sched::Interned* interned_;
};

enum class Sort : std::uint8_t {
  /// What a typecase gives when nothing matches. No value has it.
  empty,
  unit,
  literal,
  symbol,
  pair,
  record,
  primitive,
  array,
  function,
  macro,
  layout,
  union_of,
  exists,
  forall,
  nominal,
  /// A nominal with an argument. `Evaluator::open` finds what it stands for.
  applied,
  type_function,
  metavariable,
};

struct MacroPart;

/// An interned type. Its first word holds its sort and a variant; what follows depends on the sort.
class Type {
 public:
  Type() = default;
  explicit Type(Word word) : interned_(sched::from_word<sched::Interned>(word)) {}
  Word word() const { return sched::to_word(interned_); }
  explicit operator bool() const { return interned_ != nullptr; }
  bool operator==(const Type&) const = default;
  std::size_t hash() const { return interned_->hash; }

  Sort sort() const { return static_cast<Sort>(at(0)); }
  bool is(Sort other) const { return sort() == other; }
  bool is(Primitive other) const { return is(Sort::primitive) && primitive() == other; }
  bool is(bool (*test)(Primitive)) const { return is(Sort::primitive) && test(primitive()); }
  bool is_named() const { return is(Sort::nominal) || is(Sort::applied); }

  std::uint8_t variant() const { return static_cast<std::uint8_t>(at(0) >> 8); }
  Primitive primitive() const { return static_cast<Primitive>(variant()); }
  Layout layout() const { return static_cast<Layout>(variant()); }
  UnionLayout union_layout() const { return static_cast<UnionLayout>(variant()); }
  FunctionForm form() const { return static_cast<FunctionForm>(variant()); }
  Literal literal() const { return {primitive(), at(1)}; }
  Name symbol() const { return Name::from_word(at(1)); }
  lowered::NominalId nominal() const { return static_cast<lowered::NominalId>(at(1)); }
  lowered::TypeSlot slot() const { return static_cast<lowered::TypeSlot>(at(1)); }

  /// Of a pair, a function or an application.
  Type first() const { return Type(at(1)); }
  Type second() const { return Type(at(2)); }
  /// Of an array or a layout.
  Type inner() const { return Type(at(1)); }

  /// Of a record or a union.
  Shape shape() const { return Shape(at(1)); }
  std::span<const Type> members() const {
    return {reinterpret_cast<const Type*>(interned_->data() + 2), shape().size()};
  }

  /// Of a union: what `UnionTag` gives for a case.
  std::size_t tag(std::size_t index, const Dialect& dialect) const {
    return dialect.tags_are_ranks ? shape().fields()[index].rank : index;
  }

  /// Of a type function.
  const lowered::TypeFunction& definition() const { return *sched::from_word<lowered::TypeFunction>(at(1)); }
  std::span<const Type> captures() const { return {reinterpret_cast<const Type*>(interned_->data() + 2), size() - 2}; }

  std::span<const MacroPart> parts() const;

  /// The nominal at the head of a chain of applications; any other type is its own head.
  Type head() const {
    Type type = *this;
    while (type.is(Sort::applied)) type = type.first();
    return type;
  }

 private:
  Word at(std::size_t index) const { return interned_->data()[index]; }
  std::size_t size() const { return interned_->bytes / sizeof(Word); }

  const sched::Interned* interned_ = nullptr;
};

/// A piece of a macro type: text, a type or a type literal.
struct MacroPart {
  Word tag;
  Word content;

  lowered::PieceKind kind() const { return static_cast<lowered::PieceKind>(tag); }
  Name text() const { return Name::from_word(content); }
  Type type() const { return Type(content); }
};

inline std::span<const MacroPart> Type::parts() const {
  return {reinterpret_cast<const MacroPart*>(interned_->data() + 1), size() / 2};
}

/// Makes the types of one build, on any thread.
class Types {
 public:
  explicit Types(std::uint64_t salt);

  Type empty() const { return empty_; }
  Type unit() const { return unit_; }
  Type exists() const { return exists_; }
  Type forall() const { return forall_; }
  Type primitive(Primitive type) const { return primitives_[static_cast<std::size_t>(type)]; }
  Type boolean() const { return primitive(Primitive::boolean); }
  Type i32() const { return primitive(Primitive::i32); }

  Type literal(Literal value) { return make(head(Sort::literal, value.type), value.bits); }
  Type symbol(Name name) { return make(head(Sort::symbol), name.word()); }
  Type pair(Type first, Type second) { return make(head(Sort::pair), first.word(), second.word()); }
  Type array(Type element) { return make(head(Sort::array), element.word()); }
  Type layout(Type inner, Layout layout) { return make(head(Sort::layout, layout), inner.word()); }
  Type nominal(lowered::NominalId id) { return make(head(Sort::nominal), static_cast<Word>(id)); }
  Type applied(Type function, Type argument) { return make(head(Sort::applied), function.word(), argument.word()); }
  Type metavariable(lowered::TypeSlot slot) { return make(head(Sort::metavariable), static_cast<Word>(slot)); }
  Type function(Type domain, Type range, FunctionForm form) {
    return make(head(Sort::function, form), domain.word(), range.word());
  }

  Shape shape(std::span<const Field> fields);
  Type record(Shape shape, std::span<const Type> members);
  Type macro(std::span<const MacroPart> parts);
  Type type_function(const lowered::TypeFunction& definition, std::span<const Type> captures);
  /// Two unions of one structure differ unless the same type cell, by name key, built them at the same ordinal.
  Type union_of(Shape cases, std::span<const Type> members, UnionLayout layout, Word builder, Word ordinal);

  /// Interns anything else that bodies compare by address.
  Word intern(Words words) { return sched::to_word(interner_.intern(words)); }

 private:
  template <class Variant = std::uint8_t>
  static Word head(Sort sort, Variant variant = {}) {
    return static_cast<Word>(sort) | static_cast<Word>(variant) << 8;
  }
  template <class... Rest>
  Type make(Word first, Rest... rest) {
    return Type(intern(std::array<Word, 1 + sizeof...(Rest)>{first, rest...}));
  }
  Type make_long(Word first, Word second, std::span<const Type> types, Words trailer = {});

  sched::Interner interner_;
  Type empty_, unit_, exists_, forall_;
  std::array<Type, primitive_count> primitives_;
};

}  // namespace hopacsota::core::residual

template <>
struct std::hash<hopacsota::core::residual::Type> {
  std::size_t operator()(hopacsota::core::residual::Type type) const { return type.hash(); }
};
