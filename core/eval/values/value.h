#pragma once

#include <cstdint>
#include <span>

#include "core/base/record_draft.h"
#include "core/residual/residual.h"

namespace hopacsota::core::eval {

// The evaluator speaks of what it leaves in every other line.
using namespace residual;  // NOLINT(google-build-using-namespace)

enum class Form : std::uint8_t {
  unit,
  literal,
  type_literal,
  symbol,
  variable,
  pair,
  record,
  nominal,
  union_case,
  function,
  forall,
  exists,
  set,
  map,
  draft,
};

/// What a value holds that `dyn` must replace.
enum Holds : std::uint8_t {
  holds_nothing = 0,
  /// A string, a known union case, a function, or something with no run-time form.
  holds_static = 1,
  holds_number = 2,
};

/// A compile-time value. Programs can observe its identity, so it is boxed, and it belongs to one body.
struct Value {
  Value(Form value_form, unsigned value_holds, std::uint8_t value_variant = 0)
      : form(value_form), holds(value_holds), variant(value_variant) {}

  template <class T>
  T* as() {
    return T::accepts(form) ? static_cast<T*>(this) : nullptr;
  }
  template <class T>
  T& get() {
    return *static_cast<T*>(this);
  }

  Form form : 8;
  std::uint64_t holds : 8;
  std::uint64_t variant : 8;
  /// The number that the last walk gave it: see `Heap::Visits`.
  std::uint64_t mark : 40 = 0;
};

template <Form... Forms>
struct ValueOf : Value {
  using Value::Value;
  static constexpr bool accepts(Form form) { return ((form == Forms) || ...); }
};

/// A `Form::type_literal` has the same members.
struct LiteralValue : ValueOf<Form::literal> {
  LiteralValue(Form value_form, unsigned value_holds, Literal value)
      : ValueOf(value_form, value_holds, static_cast<std::uint8_t>(value.type)), bits(value.bits) {}
  Primitive type() const { return static_cast<Primitive>(variant); }
  Literal literal() const { return {type(), bits}; }

  std::uint64_t bits;
};

struct SymbolValue : ValueOf<Form::symbol> {
  explicit SymbolValue(Name symbol) : ValueOf(Form::symbol, holds_nothing), name(symbol) {}
  Name name;
};

/// A run-time variable.
struct Variable : ValueOf<Form::variable> {
  Variable(Word variable_number, Type variable_type)
      : ValueOf(Form::variable, holds_nothing), number(variable_number), type(variable_type) {}
  Word number;
  Type type;
};

struct Pair : ValueOf<Form::pair> {
  Pair(Value* left, Value* right) : ValueOf(Form::pair, left->holds | right->holds), first(left), second(right) {}
  Value* first;
  Value* second;
  Type known_type;
};

/// Its members follow it in memory.
struct Record : ValueOf<Form::record> {
  explicit Record(Shape record_shape) : ValueOf(Form::record, holds_nothing), shape(record_shape) {}
  std::span<Value*> members() { return {reinterpret_cast<Value**>(this + 1), shape.size()}; }
  Value* find(Name name) {
    const auto index = shape.find(name);
    return index ? members()[*index] : nullptr;
  }

  Shape shape;
  Type known_type;
};

using DraftFields = RecordDraft<Value*>;

/// A record between two updates. It stays in one slot, and is only read by field or updated: see `lowered::Record`.
struct Draft : ValueOf<Form::draft> {
  explicit Draft(const DraftFields& draft) : ValueOf(Form::draft, holds_static), fields(&draft) {}
  const DraftFields* fields;
};

/// A union whose case is known only at run time is a nominal around a variable.
struct Nominal : ValueOf<Form::nominal> {
  Nominal(Value* value, Type nominal) : ValueOf(Form::nominal, value->holds), inner(value), type(nominal) {}
  Value* inner;
  Type type;
};

/// A union whose case is known.
struct UnionCase : ValueOf<Form::union_case> {
  UnionCase(Pair* pair, Type nominal, Type opened)
      : ValueOf(Form::union_case, holds_static), tagged(pair), type(nominal), cases(opened) {}
  Name name() const { return tagged->first->get<SymbolValue>().name; }
  Value* payload() const { return tagged->second; }

  Pair* tagged;
  Type type;
  Type cases;
};

/// Its captured terms and then its captured types follow it in memory.
struct Closure : ValueOf<Form::function, Form::forall> {
  Closure(Form value_form, const lowered::Lambda& code) : ValueOf(value_form, holds_static), lambda(&code) {}
  std::span<Value*> terms() { return {reinterpret_cast<Value**>(this + 1), lambda->captured_terms}; }
  std::span<Type> types() { return {reinterpret_cast<Type*>(terms().data() + terms().size()), lambda->captured_types}; }
  /// Unless it is plain, this replaces the form in the annotation.
  FunctionForm forced_form() const { return static_cast<FunctionForm>(variant); }

  const lowered::Lambda* lambda;
};

struct Exists : ValueOf<Form::exists> {
  Exists(std::span<const Type> hidden, Value* value)
      : ValueOf(Form::exists, holds_static), types(hidden), inner(value) {}
  std::span<const Type> types;
  Value* inner;
};

class IdentityMap;

/// A compile-time set or map. A set maps each element to itself.
struct Collection : ValueOf<Form::set, Form::map> {
  Collection(Form value_form, IdentityMap& map) : ValueOf(value_form, holds_static), entries(&map) {}
  IdentityMap* entries;
  bool writable = true;
};

/// The variable inside a union whose case is known only at run time; otherwise null.
inline Variable* run_time_union(Value* value) {
  auto* nominal = value->as<Nominal>();
  auto* variable = nominal != nullptr ? nominal->inner->as<Variable>() : nullptr;
  return variable != nullptr && variable->type.is(Sort::union_of) ? variable : nullptr;
}

/// The union type of a union, whether its case is known or not; otherwise no type.
inline Type cases_of(Value* value) {
  if (auto* known = value->as<UnionCase>()) return known->cases;
  auto* variable = run_time_union(value);
  return variable != nullptr ? variable->type : Type();
}

}  // namespace hopacsota::core::eval
