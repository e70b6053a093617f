#include "core/eval/keys.h"

#include "core/eval/key_nodes.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

template <class MakeVariable>
Value* read_value(Heap& heap, const KeyNode& node, std::span<Value* const> earlier, MakeVariable make_variable) {
  const auto part = [&](std::size_t index) -> Value* { return earlier[node.parts[index]]; };
  switch (node.form) {
    case Form::literal: return heap.literal(node.literal());
    case Form::type_literal: return heap.type_literal(node.literal());
    case Form::symbol: return heap.symbol(Name::from_word(node.plain[0]));
    case Form::variable: return make_variable(Type(node.plain[0]));
    case Form::pair: return heap.pair(part(0), part(1));
    case Form::record: return heap.record(Shape(node.plain[0]), part);
    case Form::nominal: return heap.nominal(part(0), Type(node.plain[0]));
    case Form::union_case:
      return heap.union_case(static_cast<Pair*>(part(0)), Type(node.plain[0]), Type(node.plain[1]));
    case Form::exists: return heap.exists(node.types_from(0), part(0));
    case Form::function:
    case Form::forall: {
      Closure* closure = heap.closure(node.form, node.lambda());
      closure->variant = node.variant;
      for (std::size_t index = 0; index < node.parts.size(); ++index) closure->terms()[index] = part(index);
      std::ranges::copy(node.types_from(1), closure->types().begin());
      return closure;
    }
    case Form::map: {
      Collection* map = heap.collection(Form::map);
      map->writable = false;
      for (std::size_t index = 0; index < node.parts.size(); index += 2)
        map->entries->set(part(index), part(index + 1));
      return map;
    }
    default: return heap.unit();
  }
}

template <class MakeVariable>
Environment read_values(Heap& heap, Words key, MakeVariable make_variable) {
  SmallVector<Value*> values;
  Words rest = key.subspan(key_prefix);
  KeyNode node = take_node(rest);
  for (; node.form != environment_form; node = take_node(rest)) {
    values.push_back(read_value(heap, node, values.view(), make_variable));
  }
  const std::span<Value*> terms = heap.arena().array<Value*>(node.parts.size());
  std::ranges::transform(node.parts, terms.begin(), [&](Word part) { return values[part]; });
  return {terms, node.types_from(0), {}};
}

constexpr std::size_t longest_shown = 240;

std::string show_node(const lowered::Code& code, const KeyNode& node, std::span<const std::string> earlier) {
  std::string parts;
  for (std::size_t index = 0; index < node.parts.size() && parts.size() <= 4 * longest_shown; ++index) {
    if (index > 0) parts += ", ";
    if (node.form == Form::record) parts.append(Shape(node.plain[0]).name(index).text()).append(" = ");
    parts += earlier[node.parts[index]];
  }
  sched::Stack stack;
  switch (node.form) {
    case Form::literal: return shown_text(node.literal());
    case Form::type_literal: return '`' + shown_text(node.literal());
    case Form::symbol: return '.' + std::string(Name::from_word(node.plain[0]).text());
    case Form::variable: return "_ : " + show(code, Type(node.plain[0]), longest_shown, stack);
    case Form::record:
    case Form::map: return '{' + parts + '}';
    case Form::nominal:
      return show(code, Type(node.plain[0]), longest_shown, stack) + (parts.starts_with("_ : ") ? " _" : ' ' + parts);
    case Form::union_case: return parts;
    case Form::function:
    case Form::forall:
      return "fun " + std::string(node.lambda().name ? node.lambda().name.text() : "") +
             (parts.empty() ? "" : " {" + parts + '}') +
             (node.plain.size() > 1 ? ' ' + show_types(code, node.types_from(1)) : "");
    default: return '(' + parts + ')' + (node.plain.empty() ? "" : ' ' + show_types(code, node.types_from(0)));
  }
}

}  // namespace

KeyWriter::KeyWriter(Evaluator& evaluator, Word subject, Name backend)
    : evaluator_(evaluator), visits_(evaluator.heap()), words_{subject, backend.word(), evaluator.ancestry()} {}

Value* KeyWriter::write(std::span<Value* const> terms, std::span<const Type> types) {
  for (Value* term : terms) visit(term);
  append(environment_form, 0, {}, types, terms);
  return unkeyable_;
}

void KeyWriter::write_or_fail(std::span<Value* const> terms, std::span<const Type> types) {
  if (const Value* unkeyable = write(terms, types)) {
    evaluator_.fail(ErrorCode::compile_time_only, unkeyable->form == Form::set
                                                      ? "a compile-time set cannot pass into a join point or a closure"
                                                      : "a join point or a closure cannot capture a map that may still "
                                                        "change: freeze it with `HashMapSetImmutable`");
  }
}

void KeyWriter::visit(Value* value) {
  if (visits_.has(value)) return;
  if (auto* collection = value->as<Collection>()) return visit_map(*collection);
  if (value->form >= Form::pair) evaluator_.deeper([&] { for_each_part(value, [&](Value* part) { visit(part); }); });
  write_node(value);
  visits_.add(value);
}

void KeyWriter::visit_map(Collection& map) {
  if (map.writable) {
    if (unkeyable_ == nullptr) unkeyable_ = &map;
    return;
  }
  SmallVector<Value*> parts;
  map.entries->for_each([&](Value* key, Value* value) { parts.insert(parts.end(), {key, value}); });
  // A map can hold itself, and then has no end.
  evaluator_.nested([&] {
    for (Value* part : parts) evaluator_.deeper([&] { visit(part); });
    return true;
  });
  append(Form::map, 0, {}, {}, parts.view());
  visits_.add(&map);
}

void KeyWriter::write_node(Value* value) {
  const auto node = [&](std::initializer_list<Word> plain, std::span<const Type> types = {},
                        std::span<Value* const> parts = {}) {
    append(value->form, value->variant, plain, types, parts);
  };
  switch (value->form) {
    case Form::literal:
    case Form::type_literal: return node({value->get<LiteralValue>().bits});
    case Form::symbol: return node({value->get<SymbolValue>().name.word()});
    case Form::variable:
      variables_.push_back(&value->get<Variable>());
      return node({value->get<Variable>().type.word(), variables_.size()});
    case Form::pair: return node({}, {}, std::array{value->get<Pair>().first, value->get<Pair>().second});
    case Form::record: return node({value->get<Record>().shape.word()}, {}, value->get<Record>().members());
    case Form::nominal: return node({value->get<Nominal>().type.word()}, {}, std::array{value->get<Nominal>().inner});
    case Form::exists: return node({}, value->get<Exists>().types, std::array{value->get<Exists>().inner});
    case Form::union_case: {
      const auto& known = value->get<UnionCase>();
      return node({known.type.word(), known.cases.word()}, {}, std::array<Value*, 1>{known.tagged});
    }
    case Form::function:
    case Form::forall: {
      auto& closure = value->get<Closure>();
      return node({sched::to_word(closure.lambda)}, closure.types(), closure.terms());
    }
    default: return node({});
  }
}

void KeyWriter::append(Form form, Word variant, Words plain, std::span<const Type> types,
                       std::span<Value* const> parts) {
  const std::size_t start = words_.size();
  words_.resize(start + 1 + plain.size() + types.size() + parts.size(), boost::container::default_init);
  Word* next = &words_[start];
  *next++ = head_of(form, variant, plain.size() + types.size(), parts.size());
  for (const Word word : plain) *next++ = word;
  for (const Type type : types) *next++ = type.word();
  for (const Value* part : parts) *next++ = visits_.number(part);
}

Environment read_environment(Evaluator& evaluator, Words key) {
  SmallVector<Variable*> variables;
  Environment environment = read_values(evaluator.heap(), key, [&](Type type) {
    Value* value = evaluator.builder().fresh(type);
    if (auto* variable = value->as<Variable>()) variables.push_back(variable);
    return value;
  });
  environment.variables = evaluator.builder().atoms_of(variables.view());
  return environment;
}

Environment read_for_show(Heap& heap, Words key) {
  return read_values(heap, key, [&](Type type) { return heap.variable(0, type); });
}

Word name_of_environment(Types& types, Words key) {
  // There are no more nodes than words, and a node's name is as long as the node.
  boost::container::small_vector<Word, 256> scratch(2 * key.size(), boost::container::default_init);
  Word* const words = scratch.data();
  Word* const names = words + key.size();
  std::size_t count = 0;
  for (Words rest = key.subspan(key_prefix); !rest.empty();) {
    const KeyNode node = take_node(rest);
    const bool is_closure = Closure::accepts(node.form);
    Word* next = words;
    *next++ = is_closure ? head_of(Form::function, 0, node.plain.size(), 0) : head_of(node.form, node.variant, 0, 0);
    for (const Word word : node.plain) *next++ = word;
    if (is_closure) words[1] = static_cast<Word>(node.lambda().body);
    for (const Word part : node.parts) *next++ = names[part];
    names[count++] = types.intern({words, next});
  }
  return names[count - 1];
}

std::string show_environment(const lowered::Code& code, Words key) {
  std::vector<std::string> texts;
  for (Words rest = key.subspan(key_prefix); !rest.empty();) {
    std::string text = show_node(code, take_node(rest), texts);
    if (text.size() > longest_shown && !rest.empty()) {
      std::size_t end = longest_shown;
      while ((text[end] & 0xC0) == 0x80 && end > 0) --end;
      text.replace(end, std::string::npos, "...");
    }
    texts.push_back(std::move(text));
  }
  return texts.back();
}

std::string show_types(const lowered::Code& code, std::span<const Type> types) {
  sched::Stack stack;
  std::string text;
  for (const Type type : types) text.append(text.empty() ? "" : ", ").append(show(code, type, longest_shown, stack));
  return '[' + text + ']';
}

const lowered::Lambda* function_in(Words key) {
  const lowered::Lambda* lambda = nullptr;
  for (Words rest = key.subspan(key_prefix); !rest.empty();) {
    const KeyNode node = take_node(rest);
    if (node.form != environment_form) lambda = node.form == Form::function ? &node.lambda() : nullptr;
  }
  return lambda;
}

}  // namespace hopacsota::core::eval
