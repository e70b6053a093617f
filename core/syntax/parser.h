#pragma once

// A recursive-descent parser that never goes back. A rule named `optional_...` gives `none` when the next token cannot
// start it, and then has read nothing. Once a rule has read a token, a mismatch throws `SyntaxError`, which ends the
// block.
//
// Layout is a matter of columns. The statements of a sequence start in one column; an argument starts to the right of
// its function; an operator, a `|`, a `then` or an `else` starts no further left than the form that it continues.

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/syntax/parse.h"
#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {

struct SyntaxError {
  Diagnostic diagnostic;
};

/// A top-level block.
struct Item {
  StatementKind kind;
  Definition definition;
  /// It starts with `and`.
  bool continues = false;
};

class Parser {
 public:
  Parser(Ast& ast, std::string_view text, const ParseOptions& options, sched::Interner& names, sched::Stack& stack);

  /// None for a test, which a build skips.
  std::optional<Item> parse_block(const Block& block);

 private:
  using Offset = std::uint32_t;
  using Column = std::int32_t;

  static constexpr Column no_floor = INT32_MAX;

  /// The forms that a type may hold where it stands.
  struct TypeForms {
    bool wildcards;
    bool terms;
    bool metavariables;
  };
  static constexpr TypeForms plain_type{false, false, false};
  static constexpr TypeForms type_with_terms{false, true, false};
  static constexpr TypeForms typecase_pattern{true, false, true};

  /// An `inl` or a `let`.
  struct Binding {
    Range at;
    PatternId pattern;
    TermId value;
    bool is_recursive;
  };
  /// A line of a sequence, waiting for the lines after it.
  struct Step {
    TermKind kind;
    Range at;
    TermId value = TermId::none;
    PatternId pattern = PatternId::none;
    List<RecursiveBinding> bindings = {};
    List<Identifier> path = {};
  };

  /// A list being read. Lists nest, so those of one element type share a vector, and only the newest may grow.
  template <class T>
  class Pending {
   public:
    explicit Pending(Parser& parser) : all_(std::get<std::vector<T>>(parser.pending_)), start_(all_.size()) {}
    Pending(const Pending&) = delete;
    Pending& operator=(const Pending&) = delete;
    ~Pending() { all_.resize(start_); }

    void add(T element) { all_.push_back(element); }
    T pop() {
      const T last = all_.back();
      all_.pop_back();
      return last;
    }
    std::size_t size() const { return all_.size() - start_; }
    /// Valid until any list of the type grows.
    std::span<const T> view() const { return std::span<const T>(all_).subspan(start_); }

   private:
    std::vector<T>& all_;
    std::size_t start_;
  };

  // The cursor.
  bool is(TokenKind kind) const { return next_->kind == kind; }
  bool is(Sign sign) const { return is(TokenKind::infix) && next_->sign == sign; }
  bool is_prefix(Sign sign) const { return is(TokenKind::prefix) && next_->sign == sign; }
  bool is_name() const { return is(TokenKind::lower_name) || is(TokenKind::upper_name); }
  /// Nothing lies between the next token and the last.
  bool touches() const { return next_->at.begin == next_[-1].at.end; }
  Column column() const { return next_->column; }
  Offset here() const { return next_->at.begin; }
  /// To the end of the last token read.
  Range since(Offset begin) const { return {begin, next_[-1].at.end}; }
  const Token& take() { return *next_++; }
  Identifier take_name() {
    const Token& token = take();
    return {token.name(), token.at};
  }
  template <class Wanted>
  bool accept(Wanted wanted) {
    if (!is(wanted)) return false;
    ++next_;
    return true;
  }
  template <class Wanted>
  bool accept_from(Column least, Wanted wanted) {
    return column() >= least && accept(wanted);
  }
  void expect(TokenKind kind);
  void expect(Sign sign);
  void close(TokenKind kind, const Token& opening);
  Identifier lower_name(std::string_view what);
  /// A name, or an operator in brackets.
  Identifier name_or_operator(std::string_view what, bool allows_upper_case);
  Literal default_number(const Token& token);

  /// Calls the function with a member set to another value.
  template <class Member, class Function>
  static auto with(Member& member, std::type_identity_t<Member> value, Function&& function) {
    const Member outer = std::exchange(member, value);
    const auto result = function();
    member = outer;
    return result;
  }
  template <class Function>
  auto bottom_up(Function&& function) {
    return with(top_down_, false, function);
  }
  /// Reads a term that may continue as far left as `least`, where the dialect allows it.
  TermId term_with_floor(Column& floor, Column least) {
    return with(floor, dialect_.has_loose_layout ? least : no_floor, [&] { return term(); });
  }

  template <class Node>
  auto add(Range at, const Node& node) {
    using Tag = std::remove_const_t<decltype(Node::tag)>;
    if constexpr (std::is_same_v<Tag, TermKind>) {
      return ast_.terms.add(at, node);
    } else if constexpr (std::is_same_v<Tag, PatternKind>) {
      return ast_.patterns.add(at, node);
    } else {
      return ast_.types.add(at, node);
    }
  }
  template <class T>
  List<T> keep(const Pending<T>& list) {
    return ast_.add_list(list.view());
  }
  template <class T>
  List<T> keep_one(const T& element) {
    return ast_.add_list(std::span<const T>(&element, 1));
  }

  // parse_errors.cpp
  [[noreturn]] void fail(ErrorCode code, Range at, std::string_view message, std::string_view note = {}) const;
  /// The message has a `{}` for the name.
  [[noreturn]] void fail_about(ErrorCode code, Identifier name, std::string_view message,
                               std::string_view note = {}) const;
  [[noreturn]] void expected(std::string_view what, const Token* opening = nullptr) const;
  [[noreturn]] void expected_token(std::string_view spelling, const Token* opening = nullptr) const;
  [[noreturn]] void fail_on_leftover() const;
  [[noreturn]] void only_bottom_up(Range at, std::string_view what) const;
  void explain_mismatch(Diagnostic& diagnostic) const;
  bool starts_line(const Token& token) const;
  /// A block has at most one error, so the offsets of successive calls only grow.
  std::string position(Offset offset) const;
  /// The message has a `{}` for the name.
  void require_distinct(std::span<const Identifier> names, std::string_view message) const;
  template <class T, class NameOf>
  void require_distinct(std::span<const T> elements, NameOf name_of, std::string_view message) {
    Pending<Identifier> names(*this);
    for (const T& element : elements) {
      if (const Identifier name = name_of(element); name.name) names.add(name);
    }
    require_distinct(names.view(), message);
  }
  /// A field and a `$field` may share a name.
  template <class T, class FieldOf>
  void require_distinct_fields(std::span<const T> elements, FieldOf field_of) {
    if (elements.size() < 2) return;
    for (const bool injected : {false, true}) {
      const auto name_of = [&](const T& element) {
        const FieldName field = field_of(element);
        return (field.injected != TermId::none) == injected ? field.name : Identifier{};
      };
      require_distinct(elements, name_of, "the field `{}` is named twice");
    }
  }

  // parse_definitions.cpp
  bool accept_word(std::string_view word);
  void skip_test();
  Item term_item(bool continues);
  Item union_item(bool continues);
  Item type_item(StatementKind kind, TypeForms forms);
  Item prototype_item();
  Item instance_item();
  TypeId union_cases(UnionLayout layout);
  List<Identifier> module_path();

  // parse_types.cpp
  TypeId type(TypeForms forms);
  TypeId optional_type(TypeForms forms);
  TypeId annotation();
  TypeId optional_pair_type(TypeForms forms);
  TypeId optional_applied_type(TypeForms forms);
  Column line_start_column(const Token* token) const;
  TypeId optional_tight_type(TypeForms forms);
  TypeId optional_type_atom(TypeForms forms);
  TypeId prefixed_type(TypeForms forms);
  TypeId record_type(TypeForms forms);
  TypeId exists_type(TypeForms forms);
  /// With or without a `forall` first.
  TypeId quantified_type(TypeForms forms);
  KindId kind();
  void type_parameters(Pending<TypeParameterId>& parameters, bool allows_constraints);
  /// `forall a b.` or `exists a b.`
  void quantifier(Pending<TypeParameterId>& parameters);
  TypeParameterId add_parameter(const TypeParameter& parameter);
  void require_distinct(const Pending<TypeParameterId>& parameters);
  void check_typecase_pattern(TypeId pattern);
  void gather_type_names(TypeId id, std::vector<Identifier>& variables, std::vector<Name>& metavariables);

  // parse_patterns.cpp
  PatternId pattern();
  PatternId aliased_pattern();
  PatternId or_pattern();
  PatternId cons_pattern();
  PatternId pair_pattern();
  PatternId pattern_atom();
  PatternId named_pattern();
  PatternId optional_payload();
  bool starts_pattern() const;
  PatternId annotated_pattern();
  /// A pattern that needs no brackets as a parameter, or several with commas between them.
  PatternId optional_parameter();
  PatternId parameter();
  PatternId optional_simple_pattern();
  PatternId simple_pattern();
  PatternId bracketed_pattern();
  PatternId record_pattern();
  PatternId sequence_pattern();
  PatternId exists_pattern();
  PatternId cons(Range at, PatternId head, PatternId tail);
  void check_bound_names(std::span<const PatternId> patterns);
  void gather_bound_names(PatternId id, bool of_types);
  void gather_alternatives(OrPattern either, bool of_types);

  // parse_terms.cpp
  TermId term();
  TermId optional_term();
  TermId expression();
  TermId optional_expression();
  TermId optional_operators(int above);
  TermId optional_infix(Column start, int above);
  TermId combine(Range at, const Token& sign, TermId left, TermId right);
  TermId mutable_set(Range at, TermId target, TermId value);
  TermId optional_application();
  TermId optional_operand();
  TermId optional_tight_term();
  TermId optional_atom();
  TermId bracketed_term();
  TermId variable(Identifier name) { return add(name.at, Variable{name.name}); }

  // parse_bindings.cpp
  bool starts_statement() const {
    return is(TokenKind::keyword_inl) || is(TokenKind::keyword_let) || is(TokenKind::keyword_open);
  }
  void statements(Column start, Pending<Step>& steps);
  Step binding_step();
  TermId fold_steps(const Pending<Step>& steps);
  Binding binding(bool continues);
  TermId lambda();
  /// What follows the parameters: perhaps an annotation, the sign, and perhaps a term.
  TermId function_body(Sign sign);
  TermId abstract(TermId body, const Pending<TypeParameterId>& types, const Pending<PatternId>& parameters,
                  bool is_let);
  TermId shape_function(TermId id, bool is_let, Name name);
  TermId join_point(TermId body, bool is_required, Name name);
  bool is_function(TermId id) const { return ast_.kind(id) == TermKind::function || ast_.kind(id) == TermKind::forall; }

  // parse_forms.cpp
  TermId conditional();
  TermId type_equation();
  TermId match();
  void clauses(Pending<Clause>& list);
  TermId typecase();
  TermId exists_term();
  TermId keyword_block();
  TermId list_term();
  void elements(Pending<TermId>& list);
  TermId record_term();
  bool starts_computed_record() const;
  bool starts_field() const { return is_name() || is(TokenKind::open_round) || is_prefix(Sign::dollar); }
  FieldName field_name();
  void field_updates(Pending<FieldUpdate>& updates, bool may_modify);
  TermId prefixed_term();
  TermId builtin_call(Offset begin);
  void gather_trailing_arguments(Builtin builtin, Pending<TermId>& arguments);
  TypeId quoted_type();
  TermId quoted_term();
  List<MacroPiece> macro_pieces(bool is_term);
  MacroPiece splice();

  // parse_alternatives.cpp
  TermId match_with_joined_alternatives(Range at, TermId subject, std::vector<Clause> arms);
  /// False if the pattern needs a type to be matched.
  bool gather_plain_variables(PatternId id, std::vector<Identifier>& variables);

  Ast& ast_;
  std::string_view text_;
  const ParseOptions& options_;
  const Dialect& dialect_;
  sched::Interner& names_;
  sched::Stack& stack_;
  Name cons_;
  Name nil_;

  const Block* block_ = nullptr;
  const Token* next_ = nullptr;
  bool top_down_ = true;
  /// How far left the next application's arguments, and the next expression's operators, may start.
  Column argument_floor_ = no_floor;
  Column operator_floor_ = no_floor;
  /// Where `position` last was, so that a file full of errors is not counted again for each.
  mutable struct {
    Offset offset = 0;
    std::ptrdiff_t line = 1;
  } counted_;
  std::vector<Identifier> bound_names_;
  std::tuple<std::vector<TermId>, std::vector<TypeId>, std::vector<PatternId>, std::vector<TypeParameterId>,
             std::vector<Identifier>, std::vector<Step>, std::vector<Clause>, std::vector<TypecaseArm>,
             std::vector<RecursiveBinding>, std::vector<FieldName>, std::vector<FieldUpdate>, std::vector<FieldPattern>,
             std::vector<FieldType>, std::vector<UnionCase>, std::vector<MacroPiece>>
      pending_;
};

}  // namespace hopacsota::core::syntax
