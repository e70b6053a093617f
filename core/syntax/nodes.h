#pragma once

// The nodes of a parsed file. They are a tree: no node has two parents, and a child's id is below its parent's.
//
// The parser has already removed these forms:
//
//   inl p = v in e     Match{v, [p => e]}, whose span is the statement's alone
//   inl f a b = e      the same, with v = Function[a => Function[b => e]], below one Forall per type variable
//   let f a = e        the same, with each parameter under a DynPattern and e under a JoinPoint
//   a + b, -a          Apply{Apply{Variable "+", a}, b} and Apply{Variable "~-", a}
//   a && b, a || b     If{a, b, false} and If{a, true, b}
//   [a; b], ;[a; b]    Cons (a, Cons (b, Nil)) with Variables for the names, and Apply{Variable "array", Array}
//   p :: q, [p]        CasePatterns for Cons and Nil
//   p as q             AndPattern
//   a ^^ b, *a         BuiltinCalls whose arguments are inferred
//   | p | q => e       where alternatives are joined, a call of a local function whose body is `join e`

#include <cstdint>

#include "core/base/builtin.h"
#include "core/base/literal.h"

namespace hopacsota::core::syntax {

/// Each id counts from 0 within its tree, so a side table is an array.
enum class TermId : std::uint32_t { none = UINT32_MAX };
enum class TypeId : std::uint32_t { none = UINT32_MAX };
enum class PatternId : std::uint32_t { none = UINT32_MAX };
/// `star` is `*`, and `unspecified` is a kind left out. Any other id is a `KindArrow`.
enum class KindId : std::uint32_t { unspecified = UINT32_MAX, star = UINT32_MAX - 1 };
enum class TypeParameterId : std::uint32_t {};

/// A run of elements in an `Ast`.
template <class T>
struct List {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Bytes of the file.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Identifier {
  Name name;
  Range at;
};

struct KindArrow {
  KindId domain;
  KindId range;
};

/// `a`, `(a : * -> *)` or `a {number; (=)}`. Every type variable that the source binds is one of these, except the
/// metavariables of a typecase.
struct TypeParameter {
  Identifier name;
  KindId kind = KindId::unspecified;
  List<Identifier> constraints = {};
};

enum class PieceKind : std::uint8_t { text, term, spliced_term, type, type_literal };
/// The kind says which of the other members holds.
struct MacroPiece {
  PieceKind kind;
  Range at;
  Name text = {};
  TermId term = TermId::none;
  TypeId type = TypeId::none;
};

enum class TermKind : std::uint8_t {
  unit,
  variable,
  literal,
  default_literal,
  symbol,
  type_argument,
  match,
  function,
  forall,
  exists,
  recursive,
  record,
  builtin,
  join_point,
  annotate,
  typecase,
  open,
  apply,
  branch,
  pair,
  sequence,
  mutable_set,
  real,
  macro,
  array,
  /// Nothing follows a `=` or a `=>`. It parses, and is a type error.
  missing_body,
};

struct Unit {
  static constexpr auto tag = TermKind::unit;
};
struct Variable {
  static constexpr auto tag = TermKind::variable;
  Name name;
  /// False for `` `$name ``, whose foralls stay as they are.
  bool instantiates = true;
};
struct Constant {
  static constexpr auto tag = TermKind::literal;
  Literal value;
};
/// A number without a suffix, in top-down code. Its text has no underscores.
struct DefaultLiteral {
  static constexpr auto tag = TermKind::default_literal;
  Name text;
};
struct Symbol {
  static constexpr auto tag = TermKind::symbol;
  Name name;
};
/// `` `t ``, in bottom-up code.
struct TypeArgument {
  static constexpr auto tag = TermKind::type_argument;
  TypeId type;
};
struct Clause {
  PatternId pattern;
  TermId body;
};
/// It may have no clauses.
struct Match {
  static constexpr auto tag = TermKind::match;
  TermId subject;
  List<Clause> clauses;
};
struct Function {
  static constexpr auto tag = TermKind::function;
  List<Clause> clauses;
};
struct Forall {
  static constexpr auto tag = TermKind::forall;
  TypeParameterId parameter;
  TermId body;
};
/// `exists value` or `exists [types] value`.
struct Exists {
  static constexpr auto tag = TermKind::exists;
  bool has_types;
  List<TypeId> types;
  TermId value;
};
struct RecursiveBinding {
  Identifier name;
  /// A `Function` or a `Forall`.
  TermId value;
};
struct Recursive {
  static constexpr auto tag = TermKind::recursive;
  List<RecursiveBinding> bindings;
  TermId next;
};
/// `name`, or `$name`: then `injected` is the `Variable` that holds the symbol.
struct FieldName {
  Identifier name;
  TermId injected = TermId::none;
};
/// `field = value`, or `field #= value` if it modifies. `{a}` is `{a = a}`.
struct FieldUpdate {
  FieldName field;
  TermId value;
  bool modifies;
};
/// `{path with updates without removals}`. The path is a term and then `Symbol`s or `Variable`s, or it is empty.
struct Record {
  static constexpr auto tag = TermKind::record;
  List<TermId> path;
  List<FieldUpdate> updates;
  List<FieldName> removals;
};
/// `!!!!Name(arguments)`.
struct BuiltinCall {
  static constexpr auto tag = TermKind::builtin;
  Builtin builtin;
  List<TermId> arguments;
  /// The arguments that are terms are top-down code if the call is. Otherwise all are bottom-up.
  bool is_inferred = false;
};
struct JoinPoint {
  static constexpr auto tag = TermKind::join_point;
  TermId body;
  /// The backend of a `join_backend`, or none.
  Name backend = {};
  /// The function whose whole body this is, or none.
  Name name = {};
};
struct Annotate {
  static constexpr auto tag = TermKind::annotate;
  TermId value;
  TypeId type;
};
struct TypecaseArm {
  TypeId pattern;
  TermId body;
};
struct Typecase {
  static constexpr auto tag = TermKind::typecase;
  TypeId subject;
  List<TypecaseArm> arms;
};
/// `open a.b.c`. The path is never empty.
struct Open {
  static constexpr auto tag = TermKind::open;
  List<Identifier> path;
  TermId next;
};
/// Also a field access, when the argument is a `Symbol`.
struct Apply {
  static constexpr auto tag = TermKind::apply;
  TermId function;
  TermId argument;
};
struct If {
  static constexpr auto tag = TermKind::branch;
  TermId condition;
  TermId on_true;
  /// None without an `else`.
  TermId on_false;
  /// `if type a = b`: the condition is a call of `TypeEq`, and the first branch knows that it holds.
  bool equates_types = false;
};
struct Pair {
  static constexpr auto tag = TermKind::pair;
  TermId first;
  TermId second;
};
struct Sequence {
  static constexpr auto tag = TermKind::sequence;
  TermId first;
  TermId next;
};
/// `target.a.b <- value`.
struct MutableSet {
  static constexpr auto tag = TermKind::mutable_set;
  TermId target;
  List<TermId> path;
  TermId value;
};
struct Real {
  static constexpr auto tag = TermKind::real;
  TermId body;
};
struct Macro {
  static constexpr auto tag = TermKind::macro;
  List<MacroPiece> pieces;
};
struct Array {
  static constexpr auto tag = TermKind::array;
  List<TermId> elements;
};
struct MissingBody {
  static constexpr auto tag = TermKind::missing_body;
};

enum class PatternKind : std::uint8_t {
  unit,
  wildcard,
  variable,
  dyn,
  union_case,
  exists,
  annotate,
  pair,
  symbol,
  record,
  either,
  both,
  literal,
  default_literal,
  guard,
  nominal,
  array,
};

struct UnitPattern {
  static constexpr auto tag = PatternKind::unit;
};
struct WildcardPattern {
  static constexpr auto tag = PatternKind::wildcard;
};
struct VariablePattern {
  static constexpr auto tag = PatternKind::variable;
  Name name;
};
struct DynPattern {
  static constexpr auto tag = PatternKind::dyn;
  PatternId inner;
};
/// A case without a payload has a `WildcardPattern`.
struct CasePattern {
  static constexpr auto tag = PatternKind::union_case;
  Name name;
  PatternId payload;
  /// The `a.b` of `a.b.Case`, as in a `NominalPattern`; or none.
  TypeId module = TypeId::none;
};
struct ExistsPattern {
  static constexpr auto tag = PatternKind::exists;
  List<TypeParameterId> variables;
  PatternId inner;
};
struct AnnotatePattern {
  static constexpr auto tag = PatternKind::annotate;
  PatternId inner;
  TypeId type;
};
struct PairPattern {
  static constexpr auto tag = PatternKind::pair;
  PatternId first;
  PatternId second;
};
struct SymbolPattern {
  static constexpr auto tag = PatternKind::symbol;
  Name name;
};
/// `{a}` is `{a = a}`, and `{$a}` is `{$a = a}`.
struct FieldPattern {
  FieldName field;
  PatternId pattern;
};
struct RecordPattern {
  static constexpr auto tag = PatternKind::record;
  List<FieldPattern> fields;
};
/// Both sides bind the same names.
struct OrPattern {
  static constexpr auto tag = PatternKind::either;
  PatternId left;
  PatternId right;
};
struct AndPattern {
  static constexpr auto tag = PatternKind::both;
  PatternId left;
  PatternId right;
};
struct LiteralPattern {
  static constexpr auto tag = PatternKind::literal;
  Literal value;
};
struct DefaultLiteralPattern {
  static constexpr auto tag = PatternKind::default_literal;
  Name text;
};
/// `inner when condition`; only at the top of a clause.
struct GuardPattern {
  static constexpr auto tag = PatternKind::guard;
  PatternId inner;
  TermId condition;
};
/// `name inner` or `module.name inner`. The nominal is a `TypeVariable`, applied to a `SymbolType` for each dot.
struct NominalPattern {
  static constexpr auto tag = PatternKind::nominal;
  TypeId nominal;
  PatternId inner;
};
struct ArrayPattern {
  static constexpr auto tag = PatternKind::array;
  List<PatternId> elements;
};

enum class TypeKind : std::uint8_t {
  wildcard,
  unit,
  metavariable,
  literal,
  variable,
  pair,
  function,
  record,
  symbol,
  apply,
  forall,
  exists,
  of_term,
  macro,
  union_of,
};

struct WildcardType {
  static constexpr auto tag = TypeKind::wildcard;
};
struct UnitType {
  static constexpr auto tag = TypeKind::unit;
};
/// `~name`, in a typecase arm. A name may occur more than once.
struct Metavariable {
  static constexpr auto tag = TypeKind::metavariable;
  Name name;
};
struct LiteralType {
  static constexpr auto tag = TypeKind::literal;
  Literal value;
};
struct TypeVariable {
  static constexpr auto tag = TypeKind::variable;
  Name name;
};
struct PairType {
  static constexpr auto tag = TypeKind::pair;
  TypeId first;
  TypeId second;
};
struct FunctionType {
  static constexpr auto tag = TypeKind::function;
  TypeId domain;
  TypeId range;
};
struct FieldType {
  Identifier name;
  TypeId type;
};
/// The fields are in source order, and their names differ.
struct RecordType {
  static constexpr auto tag = TypeKind::record;
  List<FieldType> fields;
};
struct SymbolType {
  static constexpr auto tag = TypeKind::symbol;
  Name name;
};
/// Also a module's member, when the argument is a `SymbolType`.
struct TypeApply {
  static constexpr auto tag = TypeKind::apply;
  TypeId function;
  TypeId argument;
};
struct ForallType {
  static constexpr auto tag = TypeKind::forall;
  TypeParameterId parameter;
  TypeId body;
};
struct ExistsType {
  static constexpr auto tag = TypeKind::exists;
  List<TypeParameterId> parameters;
  TypeId body;
};
/// `` `term ``. The term is bottom-up code.
struct TypeOfTerm {
  static constexpr auto tag = TypeKind::of_term;
  TermId term;
};
struct MacroType {
  static constexpr auto tag = TypeKind::macro;
  List<MacroPiece> pieces;
};
/// `Name`, whose type is a `UnitType`; `Name : type`; or, generalized, `Name :: forall a. type -> result`.
struct UnionCase {
  Identifier name;
  TypeId type;
  bool generalized;
};
/// Only as the whole body of a nominal. The cases are in source order, and their names differ.
struct UnionType {
  static constexpr auto tag = TypeKind::union_of;
  List<UnionCase> cases;
  UnionLayout layout;
};

enum class StatementKind : std::uint8_t {
  /// `inl` or `let`.
  term,
  /// `inl rec` or `let rec`, with each `and` after it.
  recursive_terms,
  /// `type`.
  alias,
  /// `nominal`, or `union` without `rec`.
  nominal,
  /// `union rec`, with each `and union` after it.
  recursive_nominals,
  prototype,
  instance,
  open,
};

/// A number for each of a tree's tables.
struct NodeCounts {
  std::uint32_t terms = 0;
  std::uint32_t patterns = 0;
  std::uint32_t types = 0;
};

/// One top-level block. Its statement's kind says which members hold.
struct Definition {
  /// The whole block.
  Range at;
  /// What is defined; for an instance, the prototype.
  Identifier name = {};
  /// Of an alias, a nominal or an instance. A prototype's first is the type that selects the instance.
  List<TypeParameterId> parameters = {};
  /// The body of a term or an instance. A term's is a `Function` or a `Forall`, perhaps below `Annotate`s.
  TermId term = TermId::none;
  /// The body of an alias or a nominal, or the type of a prototype.
  TypeId type = TypeId::none;
  /// The module that `open` opens, or the one name of an instance's nominal.
  List<Identifier> path = {};
  /// Of a nominal: only its own file has its constructors.
  bool is_private = false;
  /// The ids of its nodes are from the first up to the end.
  NodeCounts first = {};
  NodeCounts end = {};

  std::uint32_t node_count() const {
    return end.terms - first.terms + end.patterns - first.patterns + end.types - first.types;
  }
};

/// Only the two recursive kinds can have more than one definition.
struct Statement {
  StatementKind kind;
  List<Definition> definitions;
};

}  // namespace hopacsota::core::syntax
