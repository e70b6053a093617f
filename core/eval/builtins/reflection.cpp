// Builtins that ask what a value or a type is, or look inside one.

#include <fmt/core.h>

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

Value* has_form(const Call& call, Form form) { return call.heap.boolean(call.term(0)->form == form); }
Value* has_sort(const Call& call, Sort sort) { return call.heap.boolean(call.type(0).is(sort)); }

bool is_variable_of(Value* value, Sort sort) {
  return value->form == Form::variable && value->get<Variable>().type.is(sort);
}
bool is_heap_union(Type cases) { return cases && cases.union_layout() == UnionLayout::heap; }

/// A variable, bare or in one nominal; otherwise null.
Variable* variable_in(Value* value) {
  return (value->form == Form::nominal ? value->get<Nominal>().inner : value)->as<Variable>();
}

Type cases_of_type(const Call& call) {
  const Type type = call.type(0);
  const Type opened = type.is_named() ? call.evaluator.open(type) : Type();
  return opened && opened.is(Sort::union_of) ? opened : Type();
}

/// Collects, with repeats, the parts of a value that pass a test, and does not look inside those.
void collect(Evaluator& evaluator, Value* value, bool (*test)(Form), std::vector<Value*>& found) {
  if (test(value->form)) return found.push_back(value);
  evaluator.deeper([&] { for_each_part(value, [&](Value* part) { collect(evaluator, part, test, found); }); });
}

Value* are_made_of_the_same(const Call& call, bool (*test)(Form)) {
  std::array<std::vector<Value*>, 2> sides;
  for (std::size_t side = 0; side < 2; ++side) collect(call.evaluator, call.term(side), test, sides[side]);
  if (sides[0].size() != sides[1].size()) return call.heap.boolean(false);
  for (std::vector<Value*>& side : sides) {
    std::ranges::sort(side);
    side.erase(std::unique(side.begin(), side.end()), side.end());
  }
  return call.heap.boolean(sides[0] == sides[1]);
}

void collect_variables(Evaluator& evaluator, Value* value, Heap::Visits& visits, SmallVector<Variable*>& found) {
  if (visits.has(value)) return;
  visits.add(value);
  if (auto* variable = value->as<Variable>()) return found.push_back(variable);
  evaluator.deeper(
      [&] { for_each_part(value, [&](Value* part) { collect_variables(evaluator, part, visits, found); }); });
}

SmallVector<Variable*> free_variables(Evaluator& evaluator, Value* value) {
  Heap::Visits visits(evaluator.heap());
  SmallVector<Variable*> found;
  collect_variables(evaluator, value, visits, found);
  return found;
}

/// Copies a value with other variables in it, and keeps its sharing.
class Replacer {
 public:
  explicit Replacer(Evaluator& evaluator) : evaluator_(evaluator), heap_(evaluator.heap()) {}

  void replace(Variable* old, const Variable& by) { copies_.set(old, heap_.variable(by.number, by.type)); }

  Value* copy(Value* value) {
    if (Value* known = copies_.find(value)) return known;
    Value* result = evaluator_.deeper([&] { return copy_parts(value); });
    copies_.set(value, result);
    return result;
  }

 private:
  Value* copy_parts(Value* value) {
    switch (value->form) {
      case Form::pair: {
        Value* first = copy(value->get<Pair>().first);
        return heap_.pair(first, copy(value->get<Pair>().second));
      }
      case Form::record: {
        auto& record = value->get<Record>();
        return heap_.record(record.shape, [&](std::size_t index) { return copy(record.members()[index]); });
      }
      case Form::nominal: return heap_.nominal(copy(value->get<Nominal>().inner), value->get<Nominal>().type);
      case Form::exists: return heap_.exists(value->get<Exists>().types, copy(value->get<Exists>().inner));
      case Form::union_case: {
        const auto& known = value->get<UnionCase>();
        return heap_.union_case(&copy(known.tagged)->get<Pair>(), known.type, known.cases);
      }
      case Form::function:
      case Form::forall: {
        Closure* closure = heap_.copy(value->get<Closure>());
        for (Value*& captured : closure->terms()) captured = copy(captured);
        return closure;
      }
      case Form::map: return copy_map(value->get<Collection>());
      case Form::set:
        evaluator_.fail(ErrorCode::compile_time_only, "the variables in a compile-time set cannot be replaced");
      default: return value;
    }
  }

  Value* copy_map(Collection& original) {
    Collection* map = heap_.collection(Form::map);
    map->writable = original.writable;
    copies_.set(&original, map);
    original.entries->for_each([&](Value* key, Value* entry) {
      Value* new_key = copy(key);
      map->entries->set(new_key, copy(entry));
    });
    return map;
  }

  Evaluator& evaluator_;
  Heap& heap_;
  IdentityMap copies_;
};

Closure& expect_function(const Call& call, Value* value) {
  if (value->form != Form::function) call.evaluator.fail_expecting("a compile-time function", value);
  return value->get<Closure>();
}

}  // namespace

Value* builtin::lit_is(const Call& call) { return has_form(call, Form::literal); }
Value* builtin::symbol_is(const Call& call) { return has_form(call, Form::symbol); }
Value* builtin::exists_is(const Call& call) { return has_form(call, Form::exists); }
Value* builtin::prim_is(const Call& call) {
  return call.heap.boolean(call.evaluator.type_of(call.term(0)).is(Sort::primitive));
}
Value* builtin::var_is(const Call& call) { return call.heap.boolean(variable_in(call.term(0)) != nullptr); }
Value* builtin::union_is(const Call& call) { return call.heap.boolean(static_cast<bool>(cases_of(call.term(0)))); }
Value* builtin::heap_union_is(const Call& call) { return call.heap.boolean(is_heap_union(cases_of(call.term(0)))); }
Value* builtin::layout_is(const Call& call) { return call.heap.boolean(is_variable_of(call.term(0), Sort::layout)); }

Value* builtin::nominal_is(const Call& call) {
  const Form form = call.term(0)->form;
  return call.heap.boolean(form == Form::nominal || form == Form::union_case);
}

Value* builtin::function_is(const Call& call) {
  Value* value = call.term(0);
  return call.heap.boolean(value->form == Form::function || is_variable_of(value, Sort::function));
}

Value* builtin::prim_type_is(const Call& call) { return has_sort(call, Sort::primitive); }
Value* builtin::symbol_type_is(const Call& call) { return has_sort(call, Sort::symbol); }
Value* builtin::layout_type_is(const Call& call) { return has_sort(call, Sort::layout); }
Value* builtin::exists_type_is(const Call& call) { return has_sort(call, Sort::exists); }
Value* builtin::nominal_type_is(const Call& call) { return call.heap.boolean(call.type(0).is_named()); }
Value* builtin::union_type_is(const Call& call) { return call.heap.boolean(static_cast<bool>(cases_of_type(call))); }
Value* builtin::heap_union_type_is(const Call& call) { return call.heap.boolean(is_heap_union(cases_of_type(call))); }

Value* builtin::type_eq(const Call& call) {
  const Type first = call.type(0);
  const Type second = call.type(1);
  if ((has_erased_index(call.evaluator, first) || has_erased_index(call.evaluator, second)) &&
      call.evaluator.matches(first, second, call.frame, true))
    fail_on_erased_index(call.evaluator);
  return call.heap.boolean(first == second);
}

Value* builtin::exists_strip(const Call& call) {
  return call.evaluator.expect<Exists>(call.term(0), "an existential").inner;
}

Value* builtin::var_tag(const Call& call) {
  Value* value = call.term(0);
  const Variable* variable = variable_in(value);
  if (variable == nullptr) call.evaluator.fail_expecting("a run-time variable", value);
  return call.heap.i32(variable->number);
}

Value* builtin::uses_original_term_vars(const Call& call) {
  return are_made_of_the_same(call, [](Form form) { return form == Form::literal || form == Form::variable; });
}

Value* builtin::uses_original_nominals(const Call& call) {
  return are_made_of_the_same(call, [](Form form) {
    return form == Form::literal || form == Form::variable || form == Form::nominal || form == Form::union_case ||
           form == Form::exists;
  });
}

Value* builtin::free_vars(const Call& call) {
  const SmallVector<Variable*> variables = free_variables(call.evaluator, call.term(0));
  Value* list = call.heap.record(call.types().shape({}), [](std::size_t) { return nullptr; });
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    list = call.heap.pair(call.heap.variable((*variable)->number, (*variable)->type), list);
  }
  return list;
}

Value* builtin::free_vars_replace(const Call& call) {
  const auto [value, source] = call.terms<2>();
  const SmallVector<Variable*> old_variables = free_variables(call.evaluator, value);
  const SmallVector<Variable*> new_variables = free_variables(call.evaluator, source);
  if (old_variables.size() != new_variables.size()) {
    call.evaluator.fail_expecting(fmt::format("a value with {} run-time variables", old_variables.size()), source);
  }
  Replacer replacer(call.evaluator);
  for (std::size_t index = 0; index < old_variables.size(); ++index) {
    call.evaluator.require_same(old_variables[index]->type, new_variables[index]->type,
                                "a variable can be replaced only by one of its type");
    replacer.replace(old_variables[index], *new_variables[index]);
  }
  return replacer.copy(value);
}

Value* builtin::function_term_slots_get(const Call& call) {
  const std::span<Value*> captures = expect_function(call, call.term(0)).terms();
  Value* list = call.heap.unit();
  for (auto captured = captures.rbegin(); captured != captures.rend(); ++captured)
    list = call.heap.pair(*captured, list);
  return list;
}

Value* builtin::function_term_slots_set(const Call& call) {
  auto [function, list] = call.terms<2>();
  Closure* closure = call.heap.copy(expect_function(call, function));
  for (Value*& captured : closure->terms()) {
    const auto& link = call.evaluator.expect<Pair>(list, "a pair for each value that the function captures");
    captured = link.first;
    list = link.second;
  }
  if (list->form != Form::unit) call.evaluator.fail_expecting("the unit value after the last capture", list);
  return closure;
}

}  // namespace hopacsota::core::eval
