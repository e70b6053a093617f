#pragma once

// Checks types and terms, for the pass that declares a package and for each batch of its terms.
//
// Top-down code is inferred bidirectionally: a term is checked against the type that
// its place needs when one is known, and that type flows inward before the term's parts are looked at. The order
// matters, since a field access or an existential needs its type to be known by the time that it is reached.
//
// A `let` is generalized by levels. Bottom-up code only has its names resolved.

#include <forward_list>
#include <string>

#include "core/base/record_draft.h"
#include "core/infer/check.h"
#include "core/infer/scopes.h"
#include "core/infer/unifier.h"

namespace hopacsota::core::infer {

/// The mentions of a recursive function inside its own block. Their type arguments are known only afterwards.
struct PendingMentions {
  std::vector<Note*> mentions;
};

using FieldTypes = RecordDraft<const Type*>;

/// The type of a wide record in a chain of updates. It is made only if the record is used whole.
struct LocalDraft {
  FieldTypes fields;
  const Type* type = nullptr;
};

class Checker {
 public:
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

 protected:
  /// Where its types and its errors go, and to whom it reports.
  struct Output {
    sched::Arena& arena;
    std::vector<Diagnostic>& diagnostics;
    const Progress& on_progress;
  };

  Checker(const Rules& rules, Output output, sched::Interner& names, sched::Stack& stack);
  ~Checker() = default;

  /// None if it is bottom-up.
  virtual const Type* type_of_term(const TermGlobal& global) = 0;
  /// What the statements of the package before this checker's have asked for.
  virtual Usage earlier_usage() = 0;

  using TermId = syntax::TermId;
  using TypeId = syntax::TypeId;
  using PatternId = syntax::PatternId;
  using Range = syntax::Range;
  using Definition = syntax::Definition;
  using Definitions = std::span<const Definition>;

  /// A module may stand only where a member is picked from it at once.
  enum class Use : std::uint8_t { whole, head };
  enum class Wildcards : std::uint8_t { refused, allowed };

  // statement.cpp

  /// Checks one top-level statement, and reports it if its types grow too large.
  void in_statement(Definitions definitions, const std::function<void()>& check);
  /// The nodes that are checked from here on belong to these notes.
  void write_to(Notes& notes) {
    notes_ = &notes;
    ast_ = notes.ast;
  }
  void allow_visits(const Definition& first, const Definition& last);
  std::int64_t more_visits();
  void default_number(const Type* type);
  void finish_statement();
  void reset_statement();
  void report_progress();

  // checker.cpp

  void report(Diagnostic diagnostic, Range at);
  /// Returns the error type.
  const Type* report(ErrorCode code, Range at, std::string message, const Type* observed = nullptr);
  /// For a type that is not what an operation needs. `wanted` is a phrase such as "a record".
  const Type* report_not(std::string_view wanted, Range at, const Type* observed);
  const Type* report_absent(std::string_view owner, Name member, Range at, const Type* observed = nullptr);
  const Type* report_absent(const Module& module, Space space, Name member, Range at);
  /// Adds the nearest field of a record to the last error.
  void suggest_field(Name written, const Type* record);
  /// Reports a name that is not bound, and notes a global for the lowering.
  Meaning look_up(TermId variable);
  Meaning look_up(TypeId variable);
  Meaning look_up(Space space, syntax::Identifier name);
  /// None for a bottom-up term.
  const Type* type_of(const Global& global) {
    return global.sort == GlobalKind::term ? type_of_term(as_term(&global)) : global.type;
  }
  const Type* type_of(const Meaning& meaning) {
    return meaning.global != nullptr ? type_of(*meaning.global) : meaning.local.type;
  }
  /// None after an error.
  const Module* find_module(syntax::List<syntax::Identifier> path);
  /// `path.member`, where the path is a term or a type that names the module. None after an error.
  template <class Id>
  const Global* find_member(const Module& module, Id path, Name member, Range at);
  Name last_name(TermId path) const;
  Name last_name(TypeId path) const;
  Note& note(TermId id);

  /// Returns the type of the whole: `expected`, or `observed` if nothing is expected.
  const Type* fit(Range at, const Type* expected, const Type* observed);
  const Type* resolve(const Type* type) const { return unifier_.resolve(type); }
  const Type* fresh(const Kind* kind = &star, Constraints constraints = {}) {
    return store_.unknown(kind, level_, constraints);
  }
  const Type* or_fresh(const Type* expected) { return expected != nullptr ? expected : fresh(); }
  TypeList fresh_for(Types variables);
  /// The type as one of this shape with `count` parts, which it is made to be if it is unknown.
  const Type* as_shape(Range at, const Type* type, Shape shape, std::size_t count);
  const Type* number(Range at, const Type* expected);
  const Type* symbol(std::string_view text) { return store_.named(Shape::symbol, Name(names_, text)); }
  /// The lowering will need this type, so it must be known by the end of the definition.
  const Type* require_known(Range at, const Type* type);
  std::uint32_t rank(std::size_t position) const;
  const Type* made_up_variable(const Kind* kind, Constraints constraints);

  // terms.cpp

  /// `expected` may be null. Returns the term's type.
  const Type* term(TermId id, const Type* expected, Use use = Use::whole);
  const Type* infer(TermId id, Use use = Use::whole) { return resolve(term(id, nullptr, use)); }
  const Type* dispatch(TermId id, const Type* expected, Use use);
  const Type* variable(TermId id, const Type* expected, Use use);
  const Type* mention(TermId id, Name name, const Type* type, const Type* expected, Use use);
  const Type* application(TermId id, const Type* expected, Use use);
  const Type* module_member(TermId id, const Module& module, const Type* expected, Use use);
  const Type* function(TermId id, const Type* expected);
  const Type* match(TermId id, const Type* expected);
  const Type* empty_match(TermId id, const Type* expected);
  const Type* branch(TermId id, const Type* expected);
  const Type* builtin(TermId id, const Type* expected);
  const Type* pair(TermId id, const Type* expected);
  const Type* join_point(TermId id, const Type* expected);
  const Type* exists(TermId id, const Type* expected);
  const Type* macro(TermId id, const Type* expected);
  const Type* array(TermId id, const Type* expected);
  const Type* open(TermId id, const Type* expected);
  const Type* annotated(TermId id, const Type* type);

  // records.cpp

  const Type* record(TermId id, const Type* expected);
  const Type* update_path(const syntax::Record& node, std::size_t depth, const Type* base, const Type* expected);
  const Type* update_fields(const syntax::Record& node, const Type* base, const Type* expected);
  void set_fields(const syntax::Record& node, std::span<const Name> names, FieldTypes& fields, const Type* base,
                  const Type* expected);
  /// Checks the term, if it updates a wide local record; otherwise returns none.
  LocalDraft* update_draft(TermId id);
  /// None unless the term reads a field that a draft has.
  const Type* field_of_draft(const syntax::Apply& node);
  Local local_of(TermId id) const;
  const Type* type_of(LocalDraft& draft);
  const Type* update_nominal(const syntax::Record& node, const Type* nominal, const Type* fields);
  /// None unless the type is a nominal around a record.
  const Type* wrapped_record(const Type* type);
  void require_same_sort(const syntax::FieldUpdate& update, const Type* before, const Type* after);
  const Type* field_of(const Type* record, TermId key, Range at);
  const Type* mutable_set(TermId id, const Type* expected);
  /// None after an error.
  Name field_name(const syntax::FieldName& field);
  Name symbol_of(TermId key);

  // patterns.cpp

  struct ClauseBindings;
  void clause(const syntax::Clause& clause, const Type* subject, const Type* result);
  void pattern(PatternId id, const Type* subject, ClauseBindings& bindings);
  void dispatch(PatternId id, const Type* subject, ClauseBindings& bindings);
  void bring_into_scope(const ClauseBindings& bindings);
  void record_pattern(PatternId id, const Type* subject, ClauseBindings& bindings);
  void exists_pattern(PatternId id, const Type* subject, ClauseBindings& bindings);
  void case_pattern(PatternId id, const Type* subject, ClauseBindings& bindings);
  void generalized_case(PatternId id, const Type* subject, const Type* constructor, ClauseBindings& bindings);
  /// A generalized case's type with variables of its own in place of its foralls.
  struct OpenCase {
    TypeList variables;
    const Type* payload;
    const Type* result;
  };
  OpenCase open_case(const Type* constructor);
  const Nominal* union_in_module(const syntax::CasePattern& node, const Type* subject, Range at);
  void nominal_pattern(PatternId id, const Type* subject, ClauseBindings& bindings);
  const Nominal* union_with_case(syntax::Identifier name, const Type* subject);
  TypeList arguments_of(const Nominal& nominal, const Type* subject, Range at);

  // bindings.cpp

  struct Signature;
  const Type* binding(syntax::Identifier name, TermId value);
  struct TopLevel {
    const TermGlobal* global;
    Notes* notes;
  };
  /// At the top of a file, each binding has a global, and may lie in a tree of its own.
  TypeList recursive_bindings(std::span<const syntax::RecursiveBinding> bindings, std::span<const TopLevel> tops = {});
  Signature signature(TermId value);
  const Type* written_type(TermId body);
  const Type* generalize(syntax::Identifier name, const Signature& signature);
  void collect_generic(const Type* type, TypeList& variables, TypeList& seen);
  /// The type with every solution and equation put in. For a global, what is still unknown becomes the error type.
  const Type* settle(const Type* type, bool is_global);

  // type_expressions.cpp

  const Type* type(TypeId id, Wildcards wildcards);
  const Type* type(TypeId id, const Kind* kind, Use use = Use::whole);
  const Type* dispatch(TypeId id, const Kind* kind, Use use);
  const Type* named_type(Range at, const Type* type, Use use);
  const Type* type_application(TypeId id, const Kind* kind, Use use);
  /// If a module is applied to a type, makes its name mean the type that it hides, and returns that.
  const Global* uncover_type(const syntax::TypeApply& node);
  const Type* record_type(const syntax::RecordType& node);
  const Type* macro_type(const syntax::MacroType& node);
  const Type* quantified(Shape shape, std::span<const syntax::TypeParameterId> parameters, TypeId body);
  const Kind* written_kind(syntax::KindId id);
  /// `kind`, if given, is the variable's whatever its constraints say.
  const Type* declare(syntax::TypeParameterId id, const Kind* kind = nullptr);
  TypeList declare_all(std::span<const syntax::TypeParameterId> parameters);
  void bind_types(Types variables);
  bool is_used(const Type* variable, const Type* type);
  void require_used(Types variables, const Type* body, Range at);

  // bottom_up.cpp

  class BottomUp;
  void resolve_names(TermId id);

  const Rules& rules_;
  std::vector<Diagnostic>& diagnostics_;
  const Progress& on_progress_;
  sched::Interner& names_;
  sched::Stack& stack_;
  TypeStore store_;
  Instances instances_;
  Unifier unifier_{store_, instances_, *rules_.dialect};
  Scopes scopes_;
  Work work_;
  /// As it was at the start of the statement.
  Usage usage_;

  Notes* notes_ = nullptr;
  const syntax::Ast* ast_ = nullptr;

  // The state of one statement.
  std::uint32_t level_ = 0;
  Wildcards wildcards_ = Wildcards::refused;
  std::size_t made_up_ = 0;
  bool has_more_visits_ = false;
  std::vector<std::pair<Range, const Type*>> required_;
  std::vector<Name> unbound_terms_;
  std::forward_list<LocalDraft> drafts_;

  std::vector<Name> made_up_names_;
};

}  // namespace hopacsota::core::infer
