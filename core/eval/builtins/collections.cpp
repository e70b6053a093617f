// Compile-time sets and maps, keyed by identity.

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

Collection& expect(const Call& call, Value* value, Form form) {
  if (value->form != form)
    call.evaluator.fail_expecting(form == Form::set ? "a compile-time set" : "a compile-time map", value);
  return value->get<Collection>();
}

IdentityMap& changeable(const Call& call, Value* value, Form form) {
  const Collection& collection = expect(call, value, form);
  if (!collection.writable) call.evaluator.fail(ErrorCode::refused_map_change, "this map has been made immutable");
  call.heap.note_escape();
  // An entry takes far more memory than a step does.
  constexpr std::size_t steps_per_entry = 4;
  call.evaluator.charge(steps_per_entry);
  return *collection.entries;
}

bool try_add(IdentityMap& entries, Value* key, Value* value) {
  if (entries.find(key) != nullptr) return false;
  entries.set(key, value);
  return true;
}

Value* create(const Call& call, Form form) {
  constexpr std::size_t steps_per_collection = 16;
  call.evaluator.charge(steps_per_collection);
  return call.heap.collection(form);
}

Value* look_up(const Call& call, Form form) {
  const auto [collection, key] = call.terms<2>();
  return expect(call, collection, form).entries->find(key);
}

Value* remove(const Call& call, Form form) {
  const auto [collection, key] = call.terms<2>();
  return call.heap.boolean(changeable(call, collection, form).remove(key));
}

Value* count(const Call& call, Form form) { return call.heap.i32(expect(call, call.term(0), form).entries->size()); }

}  // namespace

Value* builtin::hash_set_create(const Call& call) { return create(call, Form::set); }
Value* builtin::hash_set_contains(const Call& call) { return call.heap.boolean(look_up(call, Form::set) != nullptr); }
Value* builtin::hash_set_remove(const Call& call) { return remove(call, Form::set); }
Value* builtin::hash_set_count(const Call& call) { return count(call, Form::set); }

Value* builtin::hash_set_add(const Call& call) {
  const auto [set, element] = call.terms<2>();
  return call.heap.boolean(try_add(changeable(call, set, Form::set), element, element));
}

Value* builtin::hash_map_create(const Call& call) { return create(call, Form::map); }
Value* builtin::hash_map_contains(const Call& call) { return call.heap.boolean(look_up(call, Form::map) != nullptr); }
Value* builtin::hash_map_remove(const Call& call) { return remove(call, Form::map); }
Value* builtin::hash_map_count(const Call& call) { return count(call, Form::map); }

Value* builtin::hash_map_set_immutable(const Call& call) {
  expect(call, call.term(0), Form::map).writable = false;
  return call.heap.unit();
}

Value* builtin::hash_map_set(const Call& call) {
  const auto [map, key, value] = call.terms<3>();
  changeable(call, map, Form::map).set(key, value);
  return call.heap.unit();
}

Value* builtin::hash_map_try_add(const Call& call) {
  const auto [map, key, value] = call.terms<3>();
  return call.heap.boolean(try_add(changeable(call, map, Form::map), key, value));
}

Value* builtin::hash_map_add(const Call& call) {
  if (hash_map_try_add(call)->get<LiteralValue>().bits == 0)
    call.evaluator.fail(ErrorCode::refused_map_change, "the map has this key already");
  return call.heap.unit();
}

Value* builtin::hash_map_try_get(const Call& call) {
  Value* found = look_up(call, Form::map);
  return found != nullptr ? found : call.heap.symbol(call.evaluator.program().name("null"));
}

}  // namespace hopacsota::core::eval
