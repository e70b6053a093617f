#pragma once

#include <boost/container/small_vector.hpp>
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

/// Makes the types of one package, and counts the work of walking them.
class TypeStore {
 public:
  TypeStore(sched::Arena& arena, sched::Stack& stack);

  sched::Arena& arena() { return arena_; }

  const Type* unit() const { return unit_; }
  const Type* error() const { return error_; }
  const Type* primitive(Primitive type) const { return primitives_[static_cast<std::size_t>(type)]; }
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
      throw TypesTooLarge{};
    }
    return stack_.deeper(function);
  }
  void allow(std::int64_t visits) { allowance_ = visits; }

 private:
  void set_parts(Type& type, Types parts);

  sched::Arena& arena_;
  sched::Stack& stack_;
  std::int64_t allowance_ = INT64_MAX;
  const Type* unit_;
  const Type* error_;
  std::array<const Type*, primitive_count> primitives_ = {};
};

}  // namespace hopacsota::core::infer
