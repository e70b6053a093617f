#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "core/base/scoped_names.h"
#include "core/lower/context.h"
#include "core/lower/frames.h"

namespace hopacsota::core::lowered {

/// Lowers one definition. Each public function but the constructor may be the only one called.
class Lowering {
 public:
  /// A module or a builtin has no notes.
  Lowering(Context& context, const infer::Notes* notes, Name name)
      : context_(context),
        piece_(context.piece),
        notes_(notes),
        ast_(notes != nullptr ? notes->ast : nullptr),
        frames_(context.piece),
        name_(name),
        top_down_(ast_ != nullptr && ast_->top_down) {}

  // definitions.cpp
  TermId definition(syntax::TermId body);
  TermId module(const infer::Module& module);
  TermId constructor(const infer::Constructor& constructor);
  TermId prototype(const infer::Global& global, PrototypeId id);
  /// A module, an alias or a builtin type.
  TypeId named_type(const infer::Global& global);
  TypeId nominal_body(const infer::Nominal& nominal);
  bool has_met_terms() const { return has_met_terms_; }

 private:
  template <class T>
  using Few = boost::container::small_vector<T, 4>;
  using Inferred = const infer::Type*;

  struct LocalTerm {
    /// The last two are in `functions_` and in `updates_`.
    enum class Sort : std::uint8_t { plain, recursive, unpacked, update };
    /// A level, or the position of a recursive function in `recursives_`.
    std::uint32_t number;
    Sort sort = Sort::plain;
  };
  struct LocalFunction {
    Level level;
    TermId node;
    ScopeId scope;
    /// The length of the chain of local functions that it captures.
    std::uint32_t depth = 0;
    /// If it is unpacked: what each of the levels after its own is a copy of, and which of them it captures.
    Few<Level> origins = {};
    Few<TermSlot> captures = {};
  };
  struct LocalUpdate {
    Level level;
    ScopeId scope;
    bool is_used_whole = false;
    std::uint32_t drafts_after = 0;
  };
  struct Parameter {
    syntax::TermId body;
    Name name = {};
    std::optional<syntax::PatternId> dyn = {};
  };
  struct Recursive {
    TermId node = TermId::none;
    ScopeId scope = {};
  };
  struct RecursiveMention {
    TermId node;
    ScopeId scope;
    std::uint32_t function;
  };
  struct Bound {
    Name name;
    Level level;
  };
  /// The metavariables of the typecase pattern that is being lowered.
  struct Metavariables {
    /// Names that are metavariables without a `~`.
    Few<Name> declared = {};
    Few<Bound> met = {};
  };
  /// A term, or a module whose node is made only if no member is picked.
  struct Operand {
    TermId id = TermId::none;
    const infer::Global* module = nullptr;
  };
  struct ClauseVariables;
  /// The level of a type variable that no slot holds.
  static constexpr Level unbound = UINT32_MAX;

  /// Ends the variables that are bound during its life.
  class Block {
   public:
    explicit Block(Lowering& lowering)
        : lowering_(lowering),
          terms_(lowering.terms_.size()),
          types_(lowering.types_.size()),
          levels_(lowering.frames_.levels()) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
      lowering_.terms_.keep(terms_);
      lowering_.types_.keep(types_);
      lowering_.frames_.return_to(levels_);
    }

   private:
    Lowering& lowering_;
    std::size_t terms_;
    std::size_t types_;
    BySort<Level> levels_;
  };

  /// Calls the function with a member set to another value.
  template <class Member, class Function>
  static auto with(Member& member, std::type_identity_t<Member> value, Function&& function) {
    const Member before = std::exchange(member, value);
    const auto result = function();
    member = before;
    return result;
  }

  // Writing nodes.

  template <class Where>
  SpanId span(Where where) {
    return piece_.add(ast_->span(where));
  }

  std::uint32_t offset_of(const void* part) { return piece_.offset_of(part); }
  void mention(const TermSlot& slot) { frames_.mention(Sort::term, offset_of(&slot)); }
  void mention(const TypeSlot& slot) { frames_.mention(Sort::type, offset_of(&slot)); }
  void mention(const Test& test) { mention(test.subject); }
  void mention(const FieldBinding& binding) { mention(binding.slot); }
  template <class Other>
  void mention(const Other& /*no_slot*/) {}

  template <class Node>
  void mention_slots(const Node& node) {
    if constexpr (requires { node.slot; }) mention(node.slot);
    if constexpr (requires { node.subject; }) mention(node.subject);
    if constexpr (requires { node.test; }) mention(node.test);
    if constexpr (requires { node.first; }) mention(node.first);
    if constexpr (requires { node.second; }) mention(node.second);
    if constexpr (requires { node.inner; }) mention(node.inner);
    if constexpr (requires { node.payload; }) mention(node.payload);
    if constexpr (requires { node.value; }) mention(node.value);
  }

  /// Appends a node of the current scope. Its slots hold levels.
  template <class Node, class... Members>
  auto add(SpanId at, Members... members) {
    const std::uint32_t offset = piece_.reserve<Node>();
    mention_slots(*new (piece_.edit<Node>(offset)) Node{{{Node::tag, at}}, members...});
    return static_cast<std::conditional_t<std::is_base_of_v<Term, Node>, TermId, TypeId>>(offset);
  }

  template <class T>
  List<T> list(const Few<T>& elements) {
    const std::uint32_t offset = piece_.reserve<T>(elements.size());
    T* place = piece_.edit<T>(offset);
    for (const T& element : elements) mention(*new (place++) T(element));
    return {offset, static_cast<std::uint32_t>(elements.size())};
  }

  template <class Source, class Function>
  auto list(std::span<const Source> sources, Function&& function) {
    Few<decltype(function(sources[0]))> elements;
    for (const Source& source : sources) elements.push_back(function(source));
    return list(elements);
  }

  // scopes.cpp. `Frames::open` and one of the `close_` functions go around a body.

  TermSlot bind_term(Name name);
  TypeSlot bind_type(Name name);
  TermId close_function(SpanId at, TermId body, TypeId annotation);
  TermId close_forall(SpanId at, TermId body);
  Name output_name(TermId body) const;
  TermId close_lambda(TermKind kind, SpanId at, TermId body, TypeId annotation);
  TermId close_join_point(SpanId at, TermId body, TypeId annotation, const syntax::JoinPoint& source);
  TypeId close_type_function(SpanId at, TypeId body);
  TypeId close_type_join_point(SpanId at, TypeId body);
  TypeId close_forall_type(SpanId at);
  TermId mention_recursive(std::uint32_t function);
  void finish();

  /// Goes below one binder per name.
  template <class Close, class Body>
  auto below(SpanId at, std::span<const Name> names, Close close, Body&& body) {
    const Block block(*this);
    for (const Name name : names) {
      frames_.open();
      bind_type(name);
    }
    auto result = body();
    for (std::size_t index = 0; index < names.size(); ++index) result = (this->*close)(at, result);
    return result;
  }

  // terms.cpp

  TermId term(syntax::TermId id) { return value_of(operand(id)); }
  TermId bottom_up(syntax::TermId id);
  TermId value_of(Operand operand) { return operand.module != nullptr ? context_.term(*operand.module) : operand.id; }
  Operand operand(syntax::TermId id);
  TermId refined(syntax::TermId id, const infer::Note& note, std::span<const infer::CaseRefinement> refinements);
  Operand dispatch(syntax::TermId id, const infer::Note* note);
  /// `module.member`, or none.
  const infer::Global* pick(const infer::Global& module, infer::Space space, Name member) const;
  Operand global_operand(const infer::Global& global);
  Operand variable(syntax::TermId id);
  Operand application(SpanId at, Operand function, syntax::TermId argument);
  /// The annotation is an inferred type, a written one, or neither.
  TermId annotated(syntax::TermId id, Inferred inferred, syntax::TypeId written);
  TermId number(SpanId at, Name text, TypeId type);
  TermId recursive(const syntax::Recursive& node);
  TermId record(SpanId at, const syntax::Record& node);
  TermId builtin(SpanId at, const syntax::BuiltinCall& node);
  TermId typecase(SpanId at, const syntax::Typecase& node);
  FieldName field_name(const syntax::FieldName& field);
  List<TermId> terms(syntax::List<syntax::TermId> ids);
  List<MacroPiece> pieces(syntax::List<syntax::MacroPiece> source);

  // bindings.cpp

  TermId binding(SpanId at, Name name, syntax::TermId subject, syntax::TermId body);
  TermId bind_function(SpanId at, Name name, TermId value, syntax::TermId body);
  /// The one that has this level, or a copy at it.
  const LocalFunction* function_owning(Level level) const;
  TermId remake_function(SpanId at, Level level);
  TermId bind_update(SpanId at, Name name, TermId value, syntax::TermId base, syntax::TermId body);
  LocalUpdate& update_at(Level level);

  // curried.cpp

  std::optional<Parameter> plain_parameter(syntax::TermId id) const;
  bool has_many_parameters(syntax::TermId id) const;
  TermId curried(syntax::TermId id, const std::function<TypeId()>& annotation);

  // patterns.cpp

  TermId match(syntax::TermId id);
  /// Without the annotations that inference has used up.
  syntax::PatternId bare(syntax::PatternId pattern) const;
  /// The body of a function, whose argument takes the next level.
  TermId function_body(SpanId at, std::span<const syntax::Clause> clauses);
  TermId clauses(SpanId at, TermSlot subject, std::span<const syntax::Clause> clauses);
  /// Gives levels to the pattern's variables, and returns whether it can miss.
  bool declare(syntax::PatternId id, ClauseVariables& variables);
  TermId clause(const syntax::Clause& clause, ClauseVariables& variables, TermSlot subject, TermId on_miss);
  TermId test(syntax::PatternId id, ClauseVariables& variables, Test step);
  TermId dispatch(syntax::PatternId id, ClauseVariables& variables, Test step);
  /// The slot for a part of the subject. The part's own tests go before `step.on_match`.
  TermSlot part(syntax::PatternId id, ClauseVariables& variables, Test& step);
  TermId array_test(SpanId at, const syntax::ArrayPattern& node, ClauseVariables& variables, Test step);
  TermId record_test(SpanId at, const syntax::RecordPattern& node, ClauseVariables& variables, Test step);

  // types.cpp

  TypeId type(syntax::TypeId id);
  TypeId dispatch(syntax::TypeId id);
  const infer::Global* global_type(syntax::TypeId id);
  TypeId type(SpanId at, Inferred inferred);
  TypeId dispatch(SpanId at, Inferred inferred);
  TypeId type_variable(SpanId at, Name name);
  TypeId metavariable(SpanId at, Name name);
  /// Lowers the pattern of a typecase, and binds its metavariables.
  TypeId type_pattern(Few<Name> declared, const std::function<TypeId()>& pattern);
  TypeId forall_type(SpanId at, Name variable, const std::function<TypeId()>& body);
  std::uint32_t rank(std::size_t position) const;
  static void sort(Few<FieldType>& fields);

  // definitions.cpp

  Few<Name> names(syntax::List<syntax::TypeParameterId> parameters) const;
  /// Takes the foralls off a generalized case, and returns their variables.
  Few<Name> take_foralls(syntax::TypeId& id) const;
  TypeId applied_to_parameters(SpanId at, const infer::Nominal& nominal);
  TypeId union_type(const infer::Nominal& nominal);
  TypeId generalized_case(const infer::Nominal& nominal, syntax::TypeId id);
  TypeId module_type(const infer::Module& module);

  Context& context_;
  Piece& piece_;
  const infer::Notes* notes_;
  const syntax::Ast* ast_;
  Frames frames_;
  ScopedNames<LocalTerm> terms_;
  ScopedNames<Level> types_;
  std::vector<Recursive> recursives_;
  std::vector<RecursiveMention> recursive_mentions_;
  /// Those in scope, by level.
  std::vector<LocalFunction> functions_;
  std::vector<LocalUpdate> updates_;
  /// The latest term to be applied, and the latest to be only read by field or updated.
  syntax::TermId callee_ = syntax::TermId::none;
  syntax::TermId partly_used_ = syntax::TermId::none;
  ScopeId last_closed_ = {};
  TermId last_function_ = TermId::none;
  /// The inferred types that mention variables, with the scope that they were last lowered in.
  tsl::robin_map<Inferred, std::pair<TypeId, ScopeId>, Context::AddressHash> open_types_;
  std::size_t type_variables_met_ = 0;
  Metavariables* metavariables_ = nullptr;
  /// What reports call the functions and join points that are being lowered.
  Name name_;
  bool top_down_;
  bool has_met_terms_ = false;
};

}  // namespace hopacsota::core::lowered
