#pragma once

#include <cstdint>
#include <forward_list>

#include "core/eval/values/identity_map.h"
#include "core/eval/values/value.h"
#include "sched/support/arena.h"

namespace hopacsota::core::eval {

/// The values of one body.
class Heap {
 public:
  /// `()` is one object; every other call makes a new one.
  Value* unit() { return &unit_; }
  Value* literal(Literal value) {
    return make<LiteralValue>(Form::literal, value.type == Primitive::string ? holds_static : holds_number, value);
  }
  Value* boolean(bool value) { return literal(Literal::of_bool(value)); }
  Value* i32(std::uint64_t value) { return literal(Literal::of_integer(Primitive::i32, value)); }
  Value* type_literal(Literal value) { return make<LiteralValue>(Form::type_literal, holds_nothing, value); }
  Value* symbol(Name name) { return make<SymbolValue>(name); }
  Variable* variable(Word number, Type type) { return make<Variable>(number, type); }
  Pair* pair(Value* first, Value* second) { return make<Pair>(first, second); }
  Value* nominal(Value* inner, Type type) { return make<Nominal>(inner, type); }
  Value* union_case(Pair* tagged, Type type, Type cases) { return make<UnionCase>(tagged, type, cases); }
  Value* exists(std::span<const Type> types, Value* inner) { return make<Exists>(arena_.copy(types), inner); }
  Collection* collection(Form form) { return make<Collection>(form, maps_.emplace_front()); }

  Value* draft(DraftFields fields) { return make<Draft>(drafts_.emplace_front(std::move(fields))); }

  /// Asks for the members in order.
  template <class MemberAt>
  Record* record(Shape shape, MemberAt&& member_at) {
    auto* record = new (arena_.allocate(sizeof(Record) + shape.size() * sizeof(Word))) Record(shape);
    unsigned holds = holds_nothing;
    for (std::size_t index = 0; index < shape.size(); ++index) {
      Value* member = member_at(index);
      record->members()[index] = member;
      holds |= member->holds;
    }
    record->holds = holds;
    return record;
  }

  /// The caller sets the captures.
  Closure* closure(Form form, const lowered::Lambda& lambda) {
    const std::size_t captures = lambda.captured_terms + lambda.captured_types;
    return new (arena_.allocate(sizeof(Closure) + captures * sizeof(Word))) Closure(form, lambda);
  }

  Closure* copy(Closure& original) {
    Closure* result = closure(original.form, *original.lambda);
    result->variant = original.variant;
    std::ranges::copy(original.terms(), result->terms().begin());
    std::ranges::copy(original.types(), result->types().begin());
    return result;
  }

  /// Numbers the values that one walk meets, in the values themselves. No other walk may start before it ends.
  class Visits {
   public:
    explicit Visits(Heap& heap) : heap_(heap), start_(heap.last_mark_) {}
    bool has(const Value* value) const { return value->mark > start_; }
    void add(Value* value) { value->mark = ++heap_.last_mark_; }
    /// How many values were added before this one.
    Word number(const Value* value) const { return value->mark - start_ - 1; }

   private:
    Heap& heap_;
    Word start_;
  };

  /// Must be called when a set or a map takes a value, which can then outlive the code that made it.
  void note_escape() { ++escapes_; }

  /// Calls a function that returns no value of this heap, and frees what it made unless some of that escaped.
  template <class Function>
  auto temporarily(Function&& function) {
    const sched::Arena::Mark mark = arena_.mark();
    const Word escapes = escapes_;
    const auto result = function();
    if (escapes_ == escapes) arena_.rewind(mark);
    return result;
  }

  sched::Arena& arena() { return arena_; }

 private:
  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    return new (arena_.allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  sched::Arena arena_;
  Value unit_{Form::unit, holds_nothing};
  Word last_mark_ = 0;
  Word escapes_ = 0;
  std::forward_list<IdentityMap> maps_;
  std::forward_list<DraftFields> drafts_;
};

/// Calls `visit` on each value directly inside another. The keys of a map do not count.
template <class Visit>
void for_each_part(Value* value, Visit&& visit) {
  switch (value->form) {
    case Form::pair: visit(value->get<Pair>().first); return visit(value->get<Pair>().second);
    case Form::record:
      for (Value* member : value->get<Record>().members()) visit(member);
      return;
    case Form::function:
    case Form::forall:
      for (Value* captured : value->get<Closure>().terms()) visit(captured);
      return;
    case Form::nominal: return visit(value->get<Nominal>().inner);
    case Form::union_case: return visit(value->get<UnionCase>().tagged);
    case Form::exists: return visit(value->get<Exists>().inner);
    case Form::set:
    case Form::map: return value->get<Collection>().entries->for_each([&](Value*, Value* entry) { visit(entry); });
    default: return;
  }
}

}  // namespace hopacsota::core::eval
