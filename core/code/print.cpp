// Lowered code as S-expressions. `$0` is a term slot and `'0` a type slot. A node with parts that is mentioned more
// than once is written once, under a label such as `@1`.
#include <fmt/format.h>
#include <tsl/robin_map.h>

#include "core/code/print.h"

namespace hopacsota::core::lowered {
namespace {

class Printer {
 public:
  Printer(const Code& code, sched::Stack& stack) : code_(code), stack_(stack) {}

  /// The first pass counts the mentions of each node.
  std::string print() && {
    program();
    out_.clear();
    is_counting_ = false;
    program();
    return std::move(out_);
  }

 private:
  struct Shared {
    std::size_t mentions = 0;
    std::size_t label = 0;
  };

  void program() {
    top("main", code_.main);
    for (const Nominal& nominal : code_.nominals) top("nominal", nominal.name, nominal.body, nominal.instances);
    for (std::size_t index = 0; !is_counting_ && index < labelled_.size(); ++index) {
      out_ += fmt::format("@{} =", index + 1);
      // A copy, since the list grows meanwhile.
      const std::function<void()> expand = labelled_[index];
      expand();
      out_ += '\n';
    }
  }

  template <class... Parts>
  void top(std::string_view head, const Parts&... parts) {
    out_ += head;
    (put(parts), ...);
    out_ += '\n';
  }

  template <class... Parts>
  void form(std::string_view head, const Parts&... parts) {
    out_.append(" (").append(head);
    (put(parts), ...);
    out_ += ')';
  }

  template <class Id>
  void mention(Id id, bool is_leaf) {
    const auto expand = [this, id] { stack_.deeper([&] { node(id); }); };
    if (is_leaf) return expand();
    Shared& shared = shared_[static_cast<std::uint32_t>(id)];
    if (is_counting_ ? ++shared.mentions == 1 : shared.mentions == 1) return expand();
    if (is_counting_) return;
    if (shared.label == 0) {
      labelled_.emplace_back(expand);
      shared.label = labelled_.size();
    }
    out_ += fmt::format(" @{}", shared.label);
  }

  void word(std::string_view text) { out_.append(" ").append(text); }

  void put(TermId id) { id == TermId::none ? word("_") : mention(id, code_.get(id).kind <= TermKind::symbol); }
  void put(TypeId id) { id == TypeId::none ? word("_") : mention(id, code_.get(id).kind <= TypeKind::forall); }
  void put(TermSlot slot) { word(fmt::format("${}", static_cast<std::uint32_t>(slot))); }
  void put(TypeSlot slot) { word(fmt::format("'{}", static_cast<std::uint32_t>(slot))); }
  void put(PrototypeId id) { word(fmt::format("#{}", static_cast<std::uint32_t>(id))); }
  void put(Name name) { word(name ? name.text() : "_"); }
  void put(std::string_view text) { word(text); }
  void put(Literal value) {
    word(value.type == Primitive::string ? fmt::format("{:?}", value.as_string().text()) : shown_text(value));
  }
  void put(const Captures& captures) { form("captures", captures.terms, captures.types); }
  void put(const Instance& instance) { form("instance", instance.prototype, instance.body); }
  void put(const FieldName& field) { field.name ? put(field.name) : form("named-by", field.injected); }
  void put(const FieldUpdate& update) { form(update.modifies ? "modify" : "set", update.field, update.value); }
  void put(const FieldBinding& binding) { form("field", binding.field, binding.slot); }
  void put(const FieldType& field) { form(field.name.text(), field.type); }
  void put(const Member& member) { form(member.name.text(), member.value); }
  void put(const TypecaseArm& arm) { form("arm", arm.pattern, arm.body); }
  void put(const TypeTypecaseArm& arm) { form("arm", arm.pattern, arm.body); }
  void put(const MacroPiece& piece) {
    if (piece.kind == PieceKind::text) return word(fmt::format("{:?}", piece.text.text()));
    piece.term != TermId::none ? put(piece.term) : form("type", piece.type);
  }
  template <class T>
  void put(List<T> list) {
    for (const T& element : code_[list]) put(element);
  }
  void put(const std::vector<Instance>& instances) {
    for (const Instance& instance : instances) put(instance);
  }

  template <class Node, class Id, class... Members>
  void members(std::string_view head, Id id, Members... each) {
    form(head, code_.get<Node>(id).*each...);
  }

  template <class Node, class... Members>
  void test(std::string_view head, TermId id, Members... each) {
    const Node& step = code_.get<Node>(id);
    form(head, step.test.subject, step.*each..., step.test.on_match, step.test.on_miss);
  }

  template <class Node>
  void lambda(std::string_view head, TermId id) {
    const Node& function = code_.get<Node>(id);
    const Lambda& shared = code_[function.lambda];
    form(head, shared.name, function.captures, shared.annotation, shared.body);
  }

  void node(TermId id);
  void node(TypeId id);

  const Code& code_;
  sched::Stack& stack_;
  std::string out_;
  bool is_counting_ = true;
  tsl::robin_map<std::uint32_t, Shared> shared_;
  std::vector<std::function<void()>> labelled_;
};

void Printer::node(TermId id) {
  switch (code_.get(id).kind) {
    case TermKind::unit: return word("()");
    case TermKind::variable: return put(code_.get<Variable>(id).slot);
    case TermKind::literal: return put(code_.get<Constant>(id).value);
    case TermKind::default_literal:
      return members<DefaultLiteral>("number", id, &DefaultLiteral::text, &DefaultLiteral::type);
    case TermKind::symbol: return word(fmt::format(".{}", code_.get<Symbol>(id).name.text()));
    case TermKind::function: return lambda<Function>("function", id);
    case TermKind::forall: return lambda<Forall>("forall", id);
    case TermKind::join_point:
      return members<JoinPoint>("join", id, &JoinPoint::backend, &JoinPoint::captures, &JoinPoint::annotation,
                                &JoinPoint::body);
    case TermKind::type_argument: return members<TypeArgument>("type", id, &TypeArgument::type);
    case TermKind::apply: return members<Apply>("apply", id, &Apply::function, &Apply::argument);
    case TermKind::apply_type: return members<ApplyType>("apply-type", id, &ApplyType::function, &ApplyType::argument);
    case TermKind::pair: return members<Pair>("pair", id, &Pair::first, &Pair::second);
    case TermKind::sequence: return members<Sequence>("sequence", id, &Sequence::first, &Sequence::next);
    case TermKind::let: return members<Let>("let", id, &Let::slot, &Let::value, &Let::next);
    case TermKind::branch: return members<Branch>("if", id, &Branch::condition, &Branch::on_true, &Branch::on_false);
    case TermKind::annotate: return members<Annotate>("annotate", id, &Annotate::value, &Annotate::type);
    case TermKind::record: return members<Record>("record", id, &Record::path, &Record::updates, &Record::removals);
    case TermKind::module: return members<Module>("module", id, &Module::members);
    case TermKind::array: return members<Array>("array", id, &Array::type, &Array::elements);
    case TermKind::exists: return members<Exists>("exists", id, &Exists::types, &Exists::value);
    case TermKind::macro: return members<Macro>("macro", id, &Macro::type, &Macro::pieces);
    case TermKind::builtin:
      return members<BuiltinCall>(info(code_.get<BuiltinCall>(id).builtin).spelling, id, &BuiltinCall::arguments);
    case TermKind::mutable_set:
      return members<MutableSet>("assign", id, &MutableSet::target, &MutableSet::path, &MutableSet::value);
    case TermKind::prototype: return members<Prototype>("prototype", id, &Prototype::prototype, &Prototype::type);
    case TermKind::construct: return members<Construct>("construct", id, &Construct::type, &Construct::value);
    case TermKind::typecase: return members<Typecase>("typecase", id, &Typecase::subject, &Typecase::arms);
    case TermKind::pattern_miss: return members<PatternMiss>("no-match", id, &PatternMiss::subject);
    case TermKind::test_unit: return test<TestUnit>("if-unit", id);
    case TermKind::test_pair: return test<TestPair>("if-pair", id, &TestPair::first, &TestPair::second);
    case TermKind::test_symbol: return test<TestSymbol>("if-symbol", id, &TestSymbol::name);
    case TermKind::test_record: return test<TestRecord>("if-record", id, &TestRecord::fields);
    case TermKind::test_type: return test<TestType>("if-type", id, &TestType::type);
    case TermKind::test_nominal: return test<TestNominal>("if-nominal", id, &TestNominal::nominal, &TestNominal::inner);
    case TermKind::test_literal: return test<TestLiteral>("if-literal", id, &TestLiteral::literal);
    case TermKind::test_case: return test<TestCase>("if-case", id, &TestCase::name, &TestCase::payload);
    case TermKind::test_exists: return test<TestExists>("if-exists", id, &TestExists::types, &TestExists::value);
  }
}

void Printer::node(TypeId id) {
  switch (code_.get(id).kind) {
    case TypeKind::unit: return word("()");
    case TypeKind::variable: return put(code_.get<TypeVariable>(id).slot);
    case TypeKind::metavariable: return members<Metavariable>("bind", id, &Metavariable::slot);
    case TypeKind::primitive: return word(spelling(code_.get<PrimitiveType>(id).primitive));
    case TypeKind::literal: return put(code_.get<LiteralType>(id).value);
    case TypeKind::symbol: return word(fmt::format(".{}", code_.get<SymbolType>(id).name.text()));
    case TypeKind::nominal: return put(code_[code_.get<NominalType>(id).nominal].name);
    case TypeKind::exists: return word("exists");
    case TypeKind::forall: return word("forall");
    case TypeKind::pair: return members<PairType>("*", id, &PairType::first, &PairType::second);
    case TypeKind::function: {
      constexpr std::array heads = {"->", "fptr", "closure"};
      return members<FunctionType>(heads.at(static_cast<std::size_t>(code_.get<FunctionType>(id).form)), id,
                                   &FunctionType::domain, &FunctionType::range);
    }
    case TypeKind::record: return members<RecordType>("record", id, &RecordType::fields);
    case TypeKind::union_of:
      return members<UnionType>(code_.get<UnionType>(id).layout == UnionLayout::heap ? "heap-union" : "union", id,
                                &UnionType::cases);
    case TypeKind::array: return members<ArrayType>("array_base", id, &ArrayType::element);
    case TypeKind::layout: {
      return members<LayoutType>(layout_names.at(static_cast<std::size_t>(code_.get<LayoutType>(id).layout)), id,
                                 &LayoutType::inner);
    }
    case TypeKind::macro: return members<MacroType>("macro", id, &MacroType::pieces);
    case TypeKind::apply: return members<TypeApply>("apply", id, &TypeApply::function, &TypeApply::argument);
    case TypeKind::type_function:
      return members<TypeFunction>("function", id, &TypeFunction::captures, &TypeFunction::body);
    case TypeKind::join_point:
      return members<TypeJoinPoint>("join", id, &TypeJoinPoint::captures, &TypeJoinPoint::body);
    case TypeKind::typecase: return members<TypeTypecase>("typecase", id, &TypeTypecase::subject, &TypeTypecase::arms);
    case TypeKind::of_term: return members<TypeOfTerm>("type-of", id, &TypeOfTerm::term);
  }
}

}  // namespace

std::string print(const Code& code, sched::Stack& stack) { return Printer(code, stack).print(); }

}  // namespace hopacsota::core::lowered
