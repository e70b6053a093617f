#include <algorithm>
#include <span>

#include "core/syntax/print.h"

namespace hopacsota::core::syntax {
namespace {

/// Deeper lines are indented no further, so the text stays linear in the tree.
constexpr std::size_t deepest_indent = 40;

/// A part that starts a line, one level in.
template <class T>
struct Nested {
  T part;
};
/// What a statement scopes over. It starts a line at the statement's own level.
struct Next {
  TermId term;
};
template <class T>
struct Bracketed {
  List<T> list;
};

class Printer {
 public:
  Printer(const Ast& ast, sched::Stack& stack) : ast_(ast), stack_(stack) {}

  std::string run() && {
    for (const Statement& statement : ast_.statements) {
      for (const Definition& definition : ast_[statement.definitions]) {
        put(statement.kind, definition, &definition != ast_[statement.definitions].data());
        out_ += '\n';
      }
    }
    return std::move(out_);
  }

 private:
  void put(std::string_view word) {
    if (!out_.empty() && std::string_view("([ \n").find(out_.back()) == std::string_view::npos) out_ += ' ';
    out_ += word;
  }
  template <class... Parts>
  void form(std::string_view head, const Parts&... parts) {
    put("(");
    out_ += head;
    (put(parts), ...);
    out_ += ')';
  }
  void new_line() {
    out_ += '\n';
    out_.append(2 * std::min(depth_, deepest_indent), ' ');
  }

  template <class T>
  void put(List<T> list) {
    for (const T& element : ast_[list]) put(element);
  }
  template <class T>
  void put(Bracketed<T> bracketed) {
    put("[");
    put(bracketed.list);
    out_ += ']';
  }
  template <class T>
  void put(Nested<T> nested) {
    ++depth_;
    new_line();
    put(nested.part);
    --depth_;
  }
  template <class T>
  void put(Nested<List<T>> lines) {
    for (const T& element : ast_[lines.part]) put(Nested<T>{element});
  }
  void put(Next next) {
    new_line();
    put(next.term);
  }

  void put(Name name) {
    if (name) put(name.text());
  }
  void put(Identifier identifier) { put(identifier.name); }
  void put_marked(std::string_view mark, Name name) {
    put(mark);
    out_ += name.text();
  }
  void put_quoted(char quote, std::string_view text) {
    put({&quote, 1});
    for (const char byte : text) {
      constexpr std::string_view controls = "\b\n\r\t";
      const std::size_t control = controls.find(byte);
      if (byte == quote || byte == '\\' || control != std::string_view::npos) out_ += '\\';
      out_ += control == std::string_view::npos ? byte : "bnrt"[control];
    }
    out_ += quote;
  }
  void put(Literal literal) {
    if (literal.type == Primitive::string) return put_quoted('"', literal.as_string().text());
    if (literal.type == Primitive::character) return put_quoted('\'', bare_text(literal));
    if (literal.type == Primitive::boolean) return put(literal.bits != 0 ? "true" : "false");
    put(bare_text(literal));
    out_ += spelling(literal.type);
  }

  void put(KindId id) {
    if (id == KindId::star) return put("*");
    if (id != KindId::unspecified) stack_.deeper([&] { form("->", ast_[id].domain, ast_[id].range); });
  }
  void put(TypeParameterId id) {
    const TypeParameter& parameter = ast_[id];
    if (parameter.kind == KindId::unspecified && parameter.constraints.size == 0) return put(parameter.name);
    form("", parameter.name, parameter.kind, Bracketed<Identifier>{parameter.constraints});
  }
  void put(const MacroPiece& piece) {
    switch (piece.kind) {
      case PieceKind::text: return put_quoted('"', piece.text.text());
      case PieceKind::term: return form("!", piece.term);
      case PieceKind::spliced_term: return form("#", piece.term);
      case PieceKind::type: return form("`", piece.type);
      case PieceKind::type_literal: return form("@", piece.type);
    }
  }
  void put(const Clause& clause) { form("=>", clause.pattern, clause.body); }
  void put(const TypecaseArm& arm) { form("=>", arm.pattern, arm.body); }
  void put(const RecursiveBinding& binding) { form("", binding.name, binding.value); }
  void put(const FieldName& field) { put_marked(field.injected == TermId::none ? "" : "$", field.name.name); }
  void put(const FieldUpdate& update) { form(update.modifies ? "#=" : "=", update.field, update.value); }
  void put(const FieldPattern& field) { form("=", field.field, field.pattern); }
  void put(const FieldType& field) { form(":", field.name, field.type); }
  void put(const UnionCase& each) { form(each.generalized ? "::" : ":", each.name, each.type); }

  void put(StatementKind kind, const Definition& definition, bool continues);
  void put(TermId id);
  void put(PatternId id);
  void put(TypeId id);
  void put_match(const Match& match);
  void put_record(const Record& record);

  /// Prints a node as a form of the given members.
  template <class Id, class Node, class... Members>
  void node(Id id, std::string_view head, Members Node::*... members) {
    const Node& found = ast_.get<Node>(id);
    form(head, found.*members...);
  }

  const Ast& ast_;
  sched::Stack& stack_;
  std::string out_;
  std::size_t depth_ = 0;
};

void Printer::put(StatementKind kind, const Definition& definition, bool continues) {
  const Bracketed<TypeParameterId> parameters{definition.parameters};
  switch (kind) {
    case StatementKind::term: return form("define", definition.name, definition.term);
    case StatementKind::recursive_terms:
      return form(continues ? "and" : "define-rec", definition.name, definition.term);
    case StatementKind::alias: return form("type", definition.name, parameters, definition.type);
    case StatementKind::nominal: return form("nominal", definition.name, parameters, definition.type);
    case StatementKind::recursive_nominals:
      return form(continues ? "and" : "nominal-rec", definition.name, parameters, definition.type);
    case StatementKind::prototype: return form("prototype", definition.name, parameters, definition.type);
    case StatementKind::instance:
      return form("instance", definition.name, definition.path, parameters, definition.term);
    case StatementKind::open: return form("open", definition.path);
  }
}

void Printer::put_match(const Match& match) {
  if (match.clauses.size != 1) return form("match", match.subject, Nested<List<Clause>>{match.clauses});
  const Clause& clause = ast_[match.clauses].front();
  form("bind", clause.pattern, match.subject, Next{clause.body});
}

void Printer::put_record(const Record& record) {
  if (record.path.size == 0) return form("record", record.updates);
  form("with", Bracketed<TermId>{record.path}, record.updates, Bracketed<FieldName>{record.removals});
}

void Printer::put(TermId id) {
  if (id == TermId::none) return;
  if (stack_.is_low()) return stack_.on_new_segment([&] { put(id); });
  switch (ast_.kind(id)) {
    case TermKind::unit: return put("()");
    case TermKind::variable:
      return put_marked(ast_.get<Variable>(id).instantiates ? "" : "`$", ast_.get<Variable>(id).name);
    case TermKind::literal: return put(ast_.get<Constant>(id).value);
    case TermKind::default_literal: return put(ast_.get<DefaultLiteral>(id).text);
    case TermKind::symbol: return put_marked(".", ast_.get<Symbol>(id).name);
    case TermKind::type_argument: return node(id, "`", &TypeArgument::type);
    case TermKind::match: return put_match(ast_.get<Match>(id));
    case TermKind::function: return form("function", Nested<List<Clause>>{ast_.get<Function>(id).clauses});
    case TermKind::forall: return node(id, "forall", &Forall::parameter, &Forall::body);
    case TermKind::exists: return node(id, "exists", &Exists::types, &Exists::value);
    case TermKind::recursive:
      return form("rec", Nested<List<RecursiveBinding>>{ast_.get<Recursive>(id).bindings},
                  Next{ast_.get<Recursive>(id).next});
    case TermKind::record: return put_record(ast_.get<Record>(id));
    case TermKind::builtin:
      return form("builtin", info(ast_.get<BuiltinCall>(id).builtin).spelling, ast_.get<BuiltinCall>(id).arguments);
    case TermKind::join_point: return node(id, "join", &JoinPoint::backend, &JoinPoint::name, &JoinPoint::body);
    case TermKind::annotate: return node(id, ":", &Annotate::value, &Annotate::type);
    case TermKind::typecase:
      return form("typecase", ast_.get<Typecase>(id).subject, Nested<List<TypecaseArm>>{ast_.get<Typecase>(id).arms});
    case TermKind::open: return form("open", ast_.get<Open>(id).path, Next{ast_.get<Open>(id).next});
    case TermKind::apply: return node(id, "", &Apply::function, &Apply::argument);
    case TermKind::branch: return node(id, "if", &If::condition, &If::on_true, &If::on_false);
    case TermKind::pair: return node(id, ",", &Pair::first, &Pair::second);
    case TermKind::sequence: return form("do", ast_.get<Sequence>(id).first, Next{ast_.get<Sequence>(id).next});
    case TermKind::mutable_set: return node(id, "<-", &MutableSet::target, &MutableSet::path, &MutableSet::value);
    case TermKind::real: return node(id, "real", &Real::body);
    case TermKind::macro: return node(id, "macro", &Macro::pieces);
    case TermKind::array: return node(id, "elements", &Array::elements);
    case TermKind::missing_body: return put("<missing>");
  }
}

void Printer::put(PatternId id) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { put(id); });
  switch (ast_.kind(id)) {
    case PatternKind::unit: return put("()");
    case PatternKind::wildcard: return put("_");
    case PatternKind::variable: return put(ast_.get<VariablePattern>(id).name);
    case PatternKind::dyn: return node(id, "~", &DynPattern::inner);
    case PatternKind::union_case: return node(id, "", &CasePattern::name, &CasePattern::payload);
    case PatternKind::exists: return node(id, "exists", &ExistsPattern::variables, &ExistsPattern::inner);
    case PatternKind::annotate: return node(id, ":", &AnnotatePattern::inner, &AnnotatePattern::type);
    case PatternKind::pair: return node(id, ",", &PairPattern::first, &PairPattern::second);
    case PatternKind::symbol: return put_marked(".", ast_.get<SymbolPattern>(id).name);
    case PatternKind::record: return node(id, "record", &RecordPattern::fields);
    case PatternKind::either: return node(id, "|", &OrPattern::left, &OrPattern::right);
    case PatternKind::both: return node(id, "&", &AndPattern::left, &AndPattern::right);
    case PatternKind::literal: return put(ast_.get<LiteralPattern>(id).value);
    case PatternKind::default_literal: return put(ast_.get<DefaultLiteralPattern>(id).text);
    case PatternKind::guard: return node(id, "when", &GuardPattern::inner, &GuardPattern::condition);
    case PatternKind::nominal: return node(id, "nominal", &NominalPattern::nominal, &NominalPattern::inner);
    case PatternKind::array: return node(id, "elements", &ArrayPattern::elements);
  }
}

void Printer::put(TypeId id) {
  if (stack_.is_low()) return stack_.on_new_segment([&] { put(id); });
  switch (ast_.kind(id)) {
    case TypeKind::wildcard: return put("_");
    case TypeKind::unit: return put("()");
    case TypeKind::metavariable: return put_marked("~", ast_.get<Metavariable>(id).name);
    case TypeKind::literal: return put(ast_.get<LiteralType>(id).value);
    case TypeKind::variable: return put(ast_.get<TypeVariable>(id).name);
    case TypeKind::pair: return node(id, "*", &PairType::first, &PairType::second);
    case TypeKind::function: return node(id, "->", &FunctionType::domain, &FunctionType::range);
    case TypeKind::record: return node(id, "record", &RecordType::fields);
    case TypeKind::symbol: return put_marked(".", ast_.get<SymbolType>(id).name);
    case TypeKind::apply: return node(id, "", &TypeApply::function, &TypeApply::argument);
    case TypeKind::forall: return node(id, "forall", &ForallType::parameter, &ForallType::body);
    case TypeKind::exists: return node(id, "exists", &ExistsType::parameters, &ExistsType::body);
    case TypeKind::of_term: return node(id, "type-of", &TypeOfTerm::term);
    case TypeKind::macro: return node(id, "macro", &MacroType::pieces);
    case TypeKind::union_of: return node(id, "union", &UnionType::cases);
  }
}

}  // namespace

std::string print_tree(const Ast& ast, sched::Stack& stack) { return Printer(ast, stack).run(); }

}  // namespace hopacsota::core::syntax
