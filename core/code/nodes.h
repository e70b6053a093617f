#pragma once

// The lowered language, which the evaluator runs. Patterns are compiled, names are slots, and types are explicit.
//
// A frame has one array of term slots and one of type slots. Each starts with what the scope captured, in capture
// order; a function's argument (a term for `function`, a type for `forall` and `type_function`) is in the next slot.
// A top-level definition is one closed node, and every mention of it is that node's id: keys compare bodies by id.

#include <cstdint>

#include "core/base/builtin.h"
#include "core/base/literal.h"

namespace hopacsota::core::lowered {

enum class TermId : std::uint32_t { none = UINT32_MAX };
enum class TypeId : std::uint32_t { none = UINT32_MAX };
enum class LambdaId : std::uint32_t {};
/// `SpanId{}` is in no file.
enum class SpanId : std::uint32_t {};
enum class NominalId : std::uint32_t {};
enum class PrototypeId : std::uint32_t {};
enum class TermSlot : std::uint32_t {};
enum class TypeSlot : std::uint32_t {};

/// A run of elements in `Code`.
template <class T>
struct List {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// The slots that a new scope copies from the current frame. Their order decides the order of a method's parameters.
struct Captures {
  List<TermSlot> terms;
  List<TypeSlot> types;
};

/// The number of slots of a scope, captures and argument included.
struct FrameSize {
  std::uint32_t terms = 0;
  std::uint32_t types = 0;
};

/// What all closures of one function or forall share. Each mention of a local recursive function is a node of its
/// own, with its own captures, and the same lambda.
struct Lambda {
  TermId body;
  /// The function's whole type, in its own frame; or none.
  TypeId annotation;
  FrameSize frame;
  std::uint32_t captured_terms;
  std::uint32_t captured_types;
  SpanId at;
  /// The name that it is bound to, or else that of the definition around it. Only reports use it.
  Name name;
  /// What a backend may call its closures: the name that a local binding gives it, or that of the join point that is
  /// its body; or none.
  Name output_name;
};

enum class TermKind : std::uint8_t {
  unit,
  variable,
  literal,
  default_literal,
  symbol,
  function,
  forall,
  join_point,
  type_argument,
  apply,
  apply_type,
  pair,
  sequence,
  let,
  branch,
  annotate,
  record,
  module,
  array,
  exists,
  macro,
  builtin,
  mutable_set,
  prototype,
  construct,
  typecase,
  pattern_miss,
  test_unit,
  test_pair,
  test_symbol,
  test_record,
  test_type,
  test_nominal,
  test_literal,
  test_case,
  test_exists,
};

/// The start of every term.
struct Term {
  TermKind kind;
  SpanId at;
};

template <TermKind Tag>
struct TermOf : Term {
  static constexpr TermKind tag = Tag;
};

struct Unit : TermOf<TermKind::unit> {};
struct Variable : TermOf<TermKind::variable> {
  TermSlot slot;
};
struct Constant : TermOf<TermKind::literal> {
  Literal value;
};
/// A number whose type only the evaluator can tell.
struct DefaultLiteral : TermOf<TermKind::default_literal> {
  Name text;
  TypeId type;
};
struct Symbol : TermOf<TermKind::symbol> {
  Name name;
};
struct Function : TermOf<TermKind::function> {
  LambdaId lambda;
  Captures captures;
};
struct Forall : TermOf<TermKind::forall> {
  LambdaId lambda;
  Captures captures;
};

struct JoinPoint : TermOf<TermKind::join_point> {
  TermId body;
  /// The return type, in the join point's own frame; or none.
  TypeId annotation;
  Captures captures;
  FrameSize frame;
  /// The backend of a `join_backend`, or none.
  Name backend;
  /// What a backend may call the method, or none.
  Name output_name;
  /// As in `Lambda`.
  Name name;
};

/// A type as an argument of a builtin. Anywhere else it is an evaluation error.
struct TypeArgument : TermOf<TermKind::type_argument> {
  TypeId type;
};
struct Apply : TermOf<TermKind::apply> {
  TermId function;
  TermId argument;
};
struct ApplyType : TermOf<TermKind::apply_type> {
  TermId function;
  TypeId argument;
};
struct Pair : TermOf<TermKind::pair> {
  TermId first;
  TermId second;
};
struct Sequence : TermOf<TermKind::sequence> {
  TermId first;
  TermId next;
};
struct Let : TermOf<TermKind::let> {
  TermSlot slot;
  TermId value;
  TermId next;
};
/// A missing `else` is a `Unit` node.
struct Branch : TermOf<TermKind::branch> {
  TermId condition;
  TermId on_true;
  TermId on_false;
};
struct Annotate : TermOf<TermKind::annotate> {
  TermId value;
  TypeId type;
};

/// A field's name: written out, or else a term that gives a symbol.
struct FieldName {
  Name name;
  TermId injected;
  SpanId at;
};
/// With `modifies`, the value is a function of the field's old value.
struct FieldUpdate {
  FieldName field;
  TermId value;
  bool modifies;
};
/// `{path with updates without removals}`. The path is a record and then symbols; if it is empty the record is new.
struct Record : TermOf<TermKind::record> {
  List<TermId> path;
  List<FieldUpdate> updates;
  List<FieldName> removals;
  /// Unless it is 0, the result is only read by field or updated, and so on for this many updates in a row.
  std::uint32_t drafts;
};

struct Member {
  Name name;
  TermId value;
};
/// A module used as a value. Its members are sorted by name.
struct Module : TermOf<TermKind::module> {
  List<Member> members;
};
/// The type is that of the array, not of an element.
struct Array : TermOf<TermKind::array> {
  List<TermId> elements;
  TypeId type;
};
struct Exists : TermOf<TermKind::exists> {
  List<TypeId> types;
  TermId value;
};

enum class PieceKind : std::uint8_t { text, term, spliced_term, type, type_literal };
/// The kind says which of the other members holds.
struct MacroPiece {
  PieceKind kind;
  Name text;
  TermId term;
  TypeId type;
};
struct Macro : TermOf<TermKind::macro> {
  List<MacroPiece> pieces;
  TypeId type;
};

/// `fits` says whether the arguments are terms and types as `builtins.def` asks; if not, evaluating this is an error.
struct BuiltinCall : TermOf<TermKind::builtin> {
  Builtin builtin;
  bool fits;
  List<TermId> arguments;
};
struct MutableSet : TermOf<TermKind::mutable_set> {
  TermId target;
  List<TermId> path;
  TermId value;
};
/// The body of a prototype's forall: the instance for a type.
struct Prototype : TermOf<TermKind::prototype> {
  PrototypeId prototype;
  TypeId type;
};
/// Wraps a value in a nominal, or a pair of a case's symbol and its value in a union.
struct Construct : TermOf<TermKind::construct> {
  TermId value;
  TypeId type;
};

/// The pattern's `Metavariable`s name the type slots that a match sets.
struct TypecaseArm {
  TypeId pattern;
  TermId body;
};
struct Typecase : TermOf<TermKind::typecase> {
  TypeId subject;
  List<TypecaseArm> arms;
  /// It only names the variables of a generalized case that has matched.
  bool is_refinement;
};
struct PatternMiss : TermOf<TermKind::pattern_miss> {
  TermSlot subject;
};

/// A step of a compiled pattern.
struct Test {
  TermSlot subject;
  TermId on_match;
  TermId on_miss;
};
struct TestUnit : TermOf<TermKind::test_unit> {
  Test test;
};
struct TestPair : TermOf<TermKind::test_pair> {
  Test test;
  TermSlot first;
  TermSlot second;
};
struct TestSymbol : TermOf<TermKind::test_symbol> {
  Test test;
  Name name;
};
struct FieldBinding {
  FieldName field;
  TermSlot slot;
};
struct TestRecord : TermOf<TermKind::test_record> {
  Test test;
  List<FieldBinding> fields;
};
struct TestType : TermOf<TermKind::test_type> {
  Test test;
  TypeId type;
};
struct TestNominal : TermOf<TermKind::test_nominal> {
  Test test;
  TypeId nominal;
  TermSlot inner;
};
/// The literal is a `Constant` or a `DefaultLiteral`.
struct TestLiteral : TermOf<TermKind::test_literal> {
  Test test;
  TermId literal;
};
struct TestCase : TermOf<TermKind::test_case> {
  Test test;
  Name name;
  TermSlot payload;
};
struct TestExists : TermOf<TermKind::test_exists> {
  Test test;
  List<TypeSlot> types;
  TermSlot value;
};

enum class TypeKind : std::uint8_t {
  unit,
  variable,
  metavariable,
  primitive,
  literal,
  symbol,
  nominal,
  exists,
  forall,
  pair,
  function,
  record,
  union_of,
  array,
  layout,
  macro,
  apply,
  type_function,
  join_point,
  typecase,
  of_term,
};

/// The start of every type expression.
struct Type {
  TypeKind kind;
  SpanId at;
};

template <TypeKind Tag>
struct TypeOf : Type {
  static constexpr TypeKind tag = Tag;
};

struct UnitType : TypeOf<TypeKind::unit> {};
struct TypeVariable : TypeOf<TypeKind::variable> {
  TypeSlot slot;
};
struct Metavariable : TypeOf<TypeKind::metavariable> {
  TypeSlot slot;
};
struct PrimitiveType : TypeOf<TypeKind::primitive> {
  Primitive primitive;
};
struct LiteralType : TypeOf<TypeKind::literal> {
  Literal value;
};
struct SymbolType : TypeOf<TypeKind::symbol> {
  Name name;
};
struct NominalType : TypeOf<TypeKind::nominal> {
  NominalId nominal;
};
struct ExistsType : TypeOf<TypeKind::exists> {};
/// Its body is never evaluated, but what the body mentions counts among the captures of the scopes around it.
struct ForallType : TypeOf<TypeKind::forall> {};
struct PairType : TypeOf<TypeKind::pair> {
  TypeId first;
  TypeId second;
};
struct FunctionType : TypeOf<TypeKind::function> {
  TypeId domain;
  TypeId range;
  FunctionForm form;
};

/// Fields are sorted by rank and then by name. The rank is 0 under `FieldOrder::alphabetical`; otherwise it is the
/// position that the field was declared or inferred at, and two records of different ranks are different types.
struct FieldType {
  Name name;
  std::uint32_t rank;
  TypeId type;
};
/// A module used as a type is a record too.
struct RecordType : TypeOf<TypeKind::record> {
  List<FieldType> fields;
};
/// A generalized case has a `TypeTypecase` as its type, and is left out when that matches nothing.
struct UnionType : TypeOf<TypeKind::union_of> {
  List<FieldType> cases;
  UnionLayout layout;
};
struct ArrayType : TypeOf<TypeKind::array> {
  TypeId element;
};
struct LayoutType : TypeOf<TypeKind::layout> {
  TypeId inner;
  Layout layout;
};
struct MacroType : TypeOf<TypeKind::macro> {
  List<MacroPiece> pieces;
};
struct TypeApply : TypeOf<TypeKind::apply> {
  TypeId function;
  TypeId argument;
};
struct TypeFunction : TypeOf<TypeKind::type_function> {
  TypeId body;
  List<TypeSlot> captures;
  FrameSize frame;
};
/// The body of a nominal, below one `TypeFunction` per parameter.
struct TypeJoinPoint : TypeOf<TypeKind::join_point> {
  TypeId body;
  List<TypeSlot> captures;
  FrameSize frame;
  Name name;
};
struct TypeTypecaseArm {
  TypeId pattern;
  TypeId body;
};
struct TypeTypecase : TypeOf<TypeKind::typecase> {
  TypeId subject;
  List<TypeTypecaseArm> arms;
};
/// The type of a term, which is evaluated in the current frame.
struct TypeOfTerm : TypeOf<TypeKind::of_term> {
  TermId term;
};

}  // namespace hopacsota::core::lowered
