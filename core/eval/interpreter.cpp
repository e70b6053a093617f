// The loop that evaluates terms. A term in tail position replaces the current one, and a tail call the current frame,
// so only what is no tail uses the stack.

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

using lowered::TermId;
using lowered::TermKind;

constexpr std::uint32_t longest_tail_run = 1024;

template <class Node>
const Node& as(const lowered::Term* node) {
  return *static_cast<const Node*>(node);
}

template <class Node>
Value* make_closure(Evaluator& evaluator, Form form, const Node& node, Frame frame) {
  const lowered::Code& code = evaluator.code();
  Closure* closure = evaluator.heap().closure(form, code[node.lambda]);
  Value** term = closure->terms().data();
  for (const lowered::TermSlot slot : code[node.captures.terms]) *term++ = frame[slot];
  Type* type = closure->types().data();
  for (const lowered::TypeSlot slot : code[node.captures.types]) *type++ = frame[slot];
  return closure;
}

Value* make_pair(Evaluator& evaluator, const lowered::Pair& node, Frame frame) {
  Value* first = evaluator.evaluate(node.first, frame);
  return evaluator.heap().pair(first, evaluator.evaluate(node.second, frame));
}

[[gnu::noinline]] Value* make_exists(Evaluator& evaluator, const lowered::Exists& node, Frame frame) {
  SmallVector<Type> types;
  for (const lowered::TypeId type : evaluator.code()[node.types]) types.push_back(evaluator.evaluate(type, frame));
  return evaluator.heap().exists(types.view(), evaluator.evaluate(node.value, frame));
}

Value* annotate(Evaluator& evaluator, const lowered::Annotate& node, Frame frame) {
  Value* value = evaluator.evaluate(node.value, frame);
  const Type observed = evaluator.type_of(value);
  evaluator.require_same(evaluator.evaluate(node.type, frame), observed,
                         "this does not have the type that it is annotated with");
  return value;
}

Value* evaluate_construct(Evaluator& evaluator, const lowered::Construct& node, Frame frame) {
  Value* value = evaluator.evaluate(node.value, frame);
  return construct(evaluator, value, evaluator.evaluate(node.type, frame));
}

TermId evaluate_sequence(Evaluator& evaluator, const lowered::Sequence& node, Frame frame) {
  Value* first = evaluator.evaluate(node.first, frame);
  if (first->form != Form::unit) evaluator.fail_expecting("the unit value", first);
  return node.next;
}

TermId evaluate_let(Evaluator& evaluator, const lowered::Let& node, Frame frame) {
  frame[node.slot] = evaluator.evaluate(node.value, frame);
  return node.next;
}

bool test_unit(Evaluator& /*evaluator*/, const lowered::TestUnit& node, Frame frame) {
  return frame[node.test.subject]->form == Form::unit;
}

bool test_pair(Evaluator& /*evaluator*/, const lowered::TestPair& node, Frame frame) {
  const auto* pair = frame[node.test.subject]->as<Pair>();
  if (pair == nullptr) return false;
  frame[node.first] = pair->first;
  frame[node.second] = pair->second;
  return true;
}

bool test_symbol(Evaluator& /*evaluator*/, const lowered::TestSymbol& node, Frame frame) {
  const auto* symbol = frame[node.test.subject]->as<SymbolValue>();
  return symbol != nullptr && symbol->name == node.name;
}

bool test_type(Evaluator& evaluator, const lowered::TestType& node, Frame frame) {
  const Type observed = evaluator.type_of(frame[node.test.subject]);
  return observed == evaluator.evaluate(node.type, frame);
}

template <class Node>
TermId decide(Evaluator& evaluator, bool (*test)(Evaluator&, const Node&, Frame), const lowered::Term* term,
              Frame frame) {
  const Node& node = as<Node>(term);
  evaluator.move_to(node.at);
  return test(evaluator, node, frame) ? node.test.on_match : node.test.on_miss;
}

/// A nominal is applied as what it wraps.
Value* unwrapped(Value* value) {
  while (value->form == Form::nominal) value = value->get<Nominal>().inner;
  return value;
}

Closure& expect_forall(Evaluator& evaluator, Value* value) {
  if (value->form != Form::forall) evaluator.fail_expecting("a compile-time forall", value);
  return value->get<Closure>();
}

}  // namespace

Word* Evaluator::take_slots(std::size_t count) {
  if (static_cast<std::size_t>(cursor_.slots_end - cursor_.slots) < count) [[unlikely]]
    take_slot_chunk(count);
  return std::exchange(cursor_.slots, cursor_.slots + count);
}

// A chunk is its size, its slots, and the address of the chunk to go on in.
void Evaluator::take_slot_chunk(std::size_t count) {
  Word& link = cursor_.slots_end != nullptr ? *cursor_.slots_end : first_slot_chunk_;
  auto* chunk = const_cast<Word*>(sched::from_word<Word>(link));
  if (chunk == nullptr || *chunk < count) {
    constexpr std::size_t smallest = 254;
    const std::size_t size = std::max({count * 2, smallest, slot_chunks_.capacity() / sizeof(Word) / 2});
    chunk = slot_chunks_.array<Word>(size + 2).data();
    chunk[0] = size;
    chunk[size + 1] = link;
    link = sched::to_word(chunk);
  }
  cursor_.slots = chunk + 1;
  cursor_.slots_end = cursor_.slots + *chunk;
}

Frame Evaluator::new_frame(lowered::FrameSize size, std::span<Value* const> terms, std::span<const Type> types) {
  Word* slots = take_slots(size.terms + size.types);
  const Frame frame{reinterpret_cast<Value**>(slots), reinterpret_cast<Type*>(slots + size.terms)};
  std::ranges::copy(terms, frame.terms);
  std::ranges::copy(types, frame.types);
  return frame;
}

[[gnu::always_inline]] inline Frame Evaluator::enter(Closure& callee, const Cursor& entry) {
  const lowered::Lambda& lambda = *callee.lambda;
  if (cursor_.calls - entry.calls == longest_tail_run) [[unlikely]]
    fold_tail_calls(entry.calls);
  if (cursor_.calls == calls_.size()) [[unlikely]]
    calls_.resize(calls_.size() * 2 + 32);
  calls_[cursor_.calls++] = {cursor_.at, &lambda, nullptr};
  set_depth(entry.depth + 1);

  // A scope with no slots of its own uses the closure's array as it is.
  cursor_.slots = entry.slots;
  cursor_.slots_end = entry.slots_end;
  Frame frame{callee.terms().data(), callee.types().data()};
  if (lambda.frame.terms != lambda.captured_terms) {
    Value** captured = std::exchange(frame.terms, reinterpret_cast<Value**>(take_slots(lambda.frame.terms)));
    for (std::size_t slot = 0; slot < lambda.captured_terms; ++slot) frame.terms[slot] = captured[slot];
  }
  if (lambda.frame.types != lambda.captured_types) {
    const Type* captured = std::exchange(frame.types, reinterpret_cast<Type*>(take_slots(lambda.frame.types)));
    for (std::size_t slot = 0; slot < lambda.captured_types; ++slot) frame.types[slot] = captured[slot];
  }
  return frame;
}

// Tail calls stay in the trace, or an error in a library would not show its caller. So that a loop takes no memory,
// a long run of them keeps only the last two passes through each place, which still show its cycle.
void Evaluator::fold_tail_calls(std::uint32_t first) {
  const std::span run = std::span(calls_).subspan(first, longest_tail_run);
  tsl::robin_map<std::uint32_t, int> passes;
  std::size_t start = run.size();
  for (std::size_t index = run.size(); index-- > 0 && start > run.size() / 2;) {
    const Call call = run[index];
    if (++passes[static_cast<std::uint32_t>(call.at)] <= 2) run[--start] = {call.at, call.callee, nullptr};
  }
  std::ranges::copy(run.subspan(start), run.begin());
  cursor_.calls -= start;
}

Value* Evaluator::call(Closure& callee, Value* term, Type type) {
  const Cursor entry = cursor_;
  const Frame frame = enter(callee, entry);
  if (term != nullptr) {
    frame.terms[callee.lambda->captured_terms] = term;
  } else {
    frame.types[callee.lambda->captured_types] = type;
  }
  Value* result = stack_.deeper([&] { return run_to_end(&code_.get(callee.lambda->body), frame, entry); });
  cursor_ = entry;
  return result;
}

Value* Evaluator::apply(Value* function, Value* argument) {
  function = unwrapped(function);
  if (function->form != Form::function) return apply_other(*this, function, argument);
  return call(function->get<Closure>(), argument, {});
}

Value* Evaluator::apply(Value* forall, Type argument) { return call(expect_forall(*this, forall), nullptr, argument); }

Value* Evaluator::run(const lowered::Term* node, Frame frame) {
  // Half of all operands are functions, which need no cursor.
  if (node->kind == TermKind::function) return make_closure(*this, Form::function, as<lowered::Function>(node), frame);
  if (node->kind == TermKind::forall) return make_closure(*this, Form::forall, as<lowered::Forall>(node), frame);
  if (stack_.is_low()) [[unlikely]]
    return stack_.on_new_segment([=, this] { return run(node, frame); });
  const Cursor entry = cursor_;
  Value* result = run_to_end(node, frame, entry);
  cursor_ = entry;
  return result;
}

Value* Evaluator::run_to_end(const lowered::Term* node, Frame frame, const Cursor& entry) {
  for (;;) {
    step();
    const lowered::SpanId previous = std::exchange(cursor_.at, node->at);
    Step outcome;
    switch (node->kind) {
      case TermKind::unit: return heap_.unit();
      case TermKind::variable: return frame[as<lowered::Variable>(node).slot];
      case TermKind::literal: return heap_.literal(as<lowered::Constant>(node).value);
      case TermKind::default_literal:
        return heap_.literal(evaluate_default_literal(*this, as<lowered::DefaultLiteral>(node), frame));
      case TermKind::symbol: return heap_.symbol(as<lowered::Symbol>(node).name);
      case TermKind::function: return make_closure(*this, Form::function, as<lowered::Function>(node), frame);
      case TermKind::forall: return make_closure(*this, Form::forall, as<lowered::Forall>(node), frame);
      case TermKind::join_point: return call_method(*this, as<lowered::JoinPoint>(node), frame);
      case TermKind::pair: return make_pair(*this, as<lowered::Pair>(node), frame);
      case TermKind::annotate: return annotate(*this, as<lowered::Annotate>(node), frame);
      case TermKind::record: return evaluate_record(*this, as<lowered::Record>(node), frame);
      case TermKind::module: return evaluate_module(*this, as<lowered::Module>(node));
      case TermKind::array: return evaluate_array(*this, as<lowered::Array>(node), frame);
      case TermKind::exists: return make_exists(*this, as<lowered::Exists>(node), frame);
      case TermKind::macro: return evaluate_macro(*this, as<lowered::Macro>(node), frame);
      case TermKind::builtin: return evaluate_builtin(*this, as<lowered::BuiltinCall>(node), frame);
      case TermKind::mutable_set: return evaluate_mutable_set(*this, as<lowered::MutableSet>(node), frame);
      case TermKind::construct: return evaluate_construct(*this, as<lowered::Construct>(node), frame);
      case TermKind::prototype:
        return find_instance(*this, as<lowered::Prototype>(node).prototype,
                             evaluate(as<lowered::Prototype>(node).type, frame));
      case TermKind::type_argument: fail(ErrorCode::wrong_value, "a type stands where a term is needed");
      case TermKind::pattern_miss:
        cursor_.enclosing = previous;
        fail_unmatched(*this, frame[as<lowered::PatternMiss>(node).subject]);

      case TermKind::apply: {
        cursor_.enclosing = node->at;
        Value* function = unwrapped(evaluate(as<lowered::Apply>(node).function, frame));
        Value* argument = evaluate(as<lowered::Apply>(node).argument, frame);
        if (function->form != Form::function) return apply_other(*this, function, argument);
        auto& callee = function->get<Closure>();
        frame = enter(callee, entry);
        frame.terms[callee.lambda->captured_terms] = argument;
        outcome.next = callee.lambda->body;
        break;
      }
      case TermKind::apply_type: {
        cursor_.enclosing = node->at;
        Value* forall = evaluate(as<lowered::ApplyType>(node).function, frame);
        const Type argument = evaluate(as<lowered::ApplyType>(node).argument, frame);
        Closure& callee = expect_forall(*this, forall);
        frame = enter(callee, entry);
        frame.types[callee.lambda->captured_types] = argument;
        outcome.next = callee.lambda->body;
        break;
      }
      case TermKind::sequence:
        cursor_.enclosing = node->at;
        outcome.next = evaluate_sequence(*this, as<lowered::Sequence>(node), frame);
        break;
      case TermKind::let:
        cursor_.enclosing = node->at;
        outcome.next = evaluate_let(*this, as<lowered::Let>(node), frame);
        break;
      case TermKind::branch: {
        cursor_.enclosing = node->at;
        const auto& choice = as<lowered::Branch>(node);
        outcome = branch(*this, evaluate(choice.condition, frame), choice.on_true, choice.on_false, frame);
        break;
      }
      case TermKind::typecase: outcome.next = choose_typecase_arm(*this, as<lowered::Typecase>(node), frame); break;
      case TermKind::test_unit: outcome.next = decide(*this, test_unit, node, frame); break;
      case TermKind::test_pair: outcome.next = decide(*this, test_pair, node, frame); break;
      case TermKind::test_symbol: outcome.next = decide(*this, test_symbol, node, frame); break;
      case TermKind::test_record: outcome.next = decide(*this, test_record, node, frame); break;
      case TermKind::test_type: outcome.next = decide(*this, test_type, node, frame); break;
      case TermKind::test_nominal: outcome.next = decide(*this, test_nominal, node, frame); break;
      case TermKind::test_exists: outcome.next = decide(*this, test_exists, node, frame); break;
      case TermKind::test_literal: outcome = test_literal(*this, as<lowered::TestLiteral>(node), frame); break;
      case TermKind::test_case: outcome = test_case(*this, as<lowered::TestCase>(node), frame); break;
    }
    if (outcome.result != nullptr) return outcome.result;
    node = &code_.get(outcome.next);
  }
}

}  // namespace hopacsota::core::eval
