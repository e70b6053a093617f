#include "core/eval/builder.h"

#include "core/eval/evaluator.h"

namespace hopacsota::core::eval {
namespace {

/// Whether the operation may stand as the last thing in a block, in place of a binding and its return.
bool can_be_tail(const Statement& statement) {
  switch (statement.operation) {
    case Operation::call_method:
    case Operation::make_closure:
    case Operation::apply:
    case Operation::branch:
    case Operation::box:
    case Operation::match:
    case Operation::array_literal: return true;
    case Operation::builtin: break;
    default: return false;
  }
  switch (statement.builtin) {
    case Builtin::layout_to_heap:
    case Builtin::layout_to_heap_mutable:
    case Builtin::layout_to_stack_mutable:
    case Builtin::layout_to_heap_refs:
    case Builtin::layout_to_stack_refs:
    case Builtin::union_untag:
    case Builtin::array_create:
    case Builtin::fail_with: return true;
    default: return false;
  }
}

void append_to_key(SmallVector<Word>& key, Value* value) {
  if (auto* literal = value->as<LiteralValue>()) {
    key.push_back(1 + static_cast<Word>(literal->type()));
    key.push_back(literal->bits);
  } else {
    key.push_back(0);
    key.push_back(value->get<Variable>().number);
  }
}

Word fact_head(Builtin builtin, Word isolation) {
  return static_cast<Word>(Operation::give) | static_cast<Word>(builtin) << 8 | isolation << 16;
}

}  // namespace

Value* Builder::fresh(Type type) {
  Heap& heap = evaluator_.heap();
  switch (type.sort()) {
    case Sort::unit: return heap.unit();
    case Sort::symbol: return heap.symbol(type.symbol());
    case Sort::literal: return heap.type_literal(type.literal());
    case Sort::pair:
    case Sort::record:
    case Sort::nominal:
    case Sort::applied: return evaluator_.deeper([&] { return fresh_composite(type); });
    case Sort::empty:
    case Sort::type_function:
    case Sort::metavariable:
      evaluator_.fail_with_type(ErrorCode::compile_time_only, "no run-time value has this type", type);
    default: return heap.variable(next_variable_++, type);
  }
}

Value* Builder::fresh_composite(Type type) {
  Heap& heap = evaluator_.heap();
  if (type.is(Sort::pair)) {
    Value* first = fresh(type.first());
    Pair* pair = heap.pair(first, fresh(type.second()));
    pair->known_type = type;
    return pair;
  }
  if (type.is(Sort::record)) {
    Record* record = heap.record(type.shape(), [&](std::size_t index) { return fresh(type.members()[index]); });
    record->known_type = type;
    return record;
  }
  // A nominal that holds itself has no end.
  return evaluator_.nested([&] { return heap.nominal(fresh(evaluator_.open(type)), type); });
}

bool Builder::needs_arguments(const Statement& statement) const { return discarding_ == 0 || can_be_tail(statement); }

Value* Builder::emit(Statement statement, std::initializer_list<Value*> values, Type type) {
  Value* result = fresh(type);
  statement.type = type;
  if (values.size() != 0 && needs_arguments(statement)) {
    SmallVector<Argument> arguments;
    for (Value* value : values) arguments.push_back({atoms_of(value)});
    statement.arguments = keep(arguments);
  }
  if (discarding_ == 0) {
    statement.results = atoms_of(result);
    statement.place = evaluator_.place();
  }
  statements_.push_back(statement);
  results_.push_back(result);
  return result;
}

SmallVector<Word> Builder::key_of(const Statement& statement) const {
  const Word head =
      static_cast<Word>(statement.operation) | static_cast<Word>(statement.builtin) << 8 | isolation_ << 16;
  SmallVector<Word> key{head, statement.subject.word(), statement.detail};
  for (const Argument& argument : statement.arguments) {
    for (const Atom& variable : argument.atoms) key.push_back(variable.bits);
  }
  return key;
}

Value* Builder::emit_shared(const Statement& statement, std::initializer_list<Value*> values, Type type) {
  SmallVector<Word> key = key_of(statement);
  for (Value* value : values) append_to_key(key, value);
  if (Value* known = subexpressions_.find(key.view())) return known;
  Value* result = emit(statement, values, type);
  subexpressions_.add(key.view(), result);
  return result;
}

void Builder::assume(Builtin builtin, const Variable& variable, Value* result) {
  subexpressions_.add(std::array{fact_head(builtin, isolation_), variable.number}, result);
}

Value* Builder::assumed(Builtin builtin, const Variable& variable) const {
  return subexpressions_.find(std::array{fact_head(builtin, isolation_), variable.number});
}

Block Builder::close(Scope scope, Value* result) {
  if (statements_.size() > scope.statements && results_.back() == result && can_be_tail(statements_.back())) {
    statements_.back().is_tail = true;
  } else {
    Statement give{.operation = Operation::give, .is_tail = true};
    if (discarding_ == 0) {
      give.arguments = keep(std::array{Argument{atoms_of(result)}});
      give.place = evaluator_.place();
    }
    statements_.push_back(give);
  }
  const Block block = keep(std::span(statements_).subspan(scope.statements));
  leave(scope);
  return block;
}

void Builder::leave(Scope scope) {
  statements_.resize(scope.statements);
  results_.resize(scope.statements);
  subexpressions_.shrink_to(scope.subexpressions);
  case_facts_.resize(scope.case_facts);
}

Atoms Builder::atoms_of(Value* value) {
  atoms_.clear();
  append_atoms(value);
  return keep(atoms_);
}

Atoms Builder::atoms_of(std::span<Variable* const> variables) {
  atoms_.clear();
  for (const Variable* variable : variables) atoms_.push_back({variable->type, variable->number, true});
  return keep(atoms_);
}

void Builder::append_atoms(Value* value) {
  if (auto* variable = value->as<Variable>()) {
    atoms_.push_back({variable->type, variable->number, true});
  } else if (auto* literal = value->as<LiteralValue>()) {
    atoms_.push_back({evaluator_.types().primitive(literal->type()), literal->bits, false});
  } else if (value->form != Form::unit) {
    evaluator_.deeper([&] { for_each_part(value, [&](Value* part) { append_atoms(part); }); });
  }
}

sched::Arena& Builder::storage() { return discarding_ == 0 ? evaluator_.body().lasting() : evaluator_.heap().arena(); }

}  // namespace hopacsota::core::eval
