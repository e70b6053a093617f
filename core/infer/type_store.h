#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <initializer_list>
#include <utility>

#include "core/infer/global.h"
#include "sched/support/arena.h"
#include "sched/support/stack.h"

namespace hopacsota::core::infer {

using Types = std::span<const Type* const>;
using TypeList = boost::container::small_vector<const Type*, 8>;

inline Types view(const TypeList& list) { return {list.data(), list.size()}; }

/// A definition has used up its allowance of work on types.
struct TypesTooLarge {};

/// Makes types, and counts the work of walking them.
class TypeStore {
 public:
  /// `more_visits` is called whenever the allowance has run out.
  TypeStore(sched::Arena& arena, sched::Stack& stack, std::function<std::int64_t()> more_visits)
      : arena_(arena), stack_(stack), more_visits_(std::move(more_visits)) {}

  sched::Arena& arena() { return arena_; }

  const Type* unit() const { return &unit_type; }
  const Type* error() const { return &error_type; }
  const Type* primitive(Primitive type) const { return &primitive_types[static_cast<std::size_t>(type)]; }
  const Type* literal(Literal value);
  /// A symbol, or a macro's text.
  const Type* named(Shape shape, Name name);
  const Type* nominal(const Global* nominal);
  const Type* module(const Module* module);
  const Type* variable(Name spelling, const Kind* kind, std::uint32_t level, Constraints constraints = {});
  const Type* unknown(const Kind* kind, std::uint32_t level, Constraints constraints = {});

  Type* composite(Shape shape, Types parts, std::uint8_t detail = 0);
  Type* composite(Shape shape, std::initializer_list<const Type*> parts, std::uint8_t detail = 0) {
    return composite(shape, Types(parts.begin(), parts.size()), detail);
  }
  const Type* function(const Type* domain, const Type* range) { return composite(Shape::function, {domain, range}); }
  /// The head's kind must be an arrow.
  const Type* apply(const Type* head, const Type* argument);
  const Type* apply(const Type* head, Types arguments);
  /// One forall or lambda for each variable.
  const Type* bind(Shape shape, Types variables, const Type* body);

  struct Entry {
    Field field;
    const Type* type;
  };
  /// Sorts the entries, whose names must differ.
  const Type* record(std::span<Entry> entries);

  /// The type with `replace` applied to each part; the type itself if that changes none.
  template <class Function>
  const Type* rebuild(const Type* type, Function&& replace) {
    TypeList parts;
    bool is_changed = false;
    for (const Type* part : type->parts) {
      parts.push_back(replace(part));
      is_changed |= parts.back() != part;
    }
    if (!is_changed) return type;
    Type* copy = arena_.make<Type>(*type);
    set_parts(*copy, view(parts));
    return copy;
  }
  const Type* substitute(const Type* type, Types variables, Types replacements);

  const Kind* arrow(const Kind* parameter, const Kind* result) { return arena_.make<Kind>(parameter, result); }
  const Kind* kind_of(const Type* type);
  /// The kind of a type that takes these parameters.
  const Kind* kind_taking(Types parameters);
  bool same(const Kind* left, const Kind* right);

  /// One level of a walk over a type. Types share parts, so a walk can be exponential in the source: it is counted.
  template <class Function>
  auto deeper(Function&& function) {
    if (--allowance_ < 0) [[unlikely]] {
      extend_allowance();
    }
    return stack_.deeper(function);
  }
  void allow(std::int64_t visits) {
    allowed_ += visits - allowance_;
    allowance_ = visits;
  }
  /// The number of visits since the last call.
  std::size_t take_visits() { return std::exchange(allowed_, allowance_) - allowance_; }

 private:
  static const Type unit_type;
  static const Type error_type;
  static const std::array<Type, primitive_count> primitive_types;

  void set_parts(Type& type, Types parts);
  void extend_allowance();

  sched::Arena& arena_;
  sched::Stack& stack_;
  std::function<std::int64_t()> more_visits_;
  std::int64_t allowance_ = 0;
  /// What the allowance would be without the visits that have not been taken.
  std::int64_t allowed_ = 0;
};

}  // namespace hopacsota::core::infer
