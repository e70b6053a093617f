// Resolves the names of bottom-up code, which has no types until it is evaluated.

#include <fmt/core.h>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

using syntax::PatternKind;
using syntax::TermKind;
using syntax::TypeKind;

class Checker::BottomUp {
 public:
  explicit BottomUp(Checker& checker) : checker_(checker), ast_(*checker.ast_), scopes_(checker.scopes_) {}

  void visit(TermId id) {
    if (id == TermId::none) return;
    ++checker_.work_.resolved_terms;
    checker_.stack_.deeper([&] { dispatch(id); });
  }

 private:
  using Names = boost::container::small_vector<Name, 4>;

  void visit(TypeId id, Names* metavariables = nullptr) {
    if (id != TypeId::none) checker_.stack_.deeper([&] { dispatch(id, metavariables); });
  }
  void visit(PatternId id, Names& bound) {
    checker_.stack_.deeper([&] { dispatch(id, bound); });
  }
  template <class Id, class... Rest>
  void visit(syntax::List<Id> list, Rest&... rest) {
    for (const Id& each : ast_[list]) visit(each, rest...);
  }
  template <class... Parts>
  void visit_each(const Parts&... parts) {
    (visit(parts), ...);
  }

  void visit(const syntax::FieldName& field) { visit(field.injected); }
  void visit(const syntax::FieldUpdate& update) { visit_each(update.field, update.value); }
  void visit(const syntax::MacroPiece& piece, Names* metavariables = nullptr) {
    visit(piece.term);
    visit(piece.type, metavariables);
  }

  void visit(const syntax::Clause& clause) {
    const Scopes::Block block(scopes_);
    Names bound;
    const bool is_guarded = ast_.kind(clause.pattern) == PatternKind::guard;
    visit(is_guarded ? ast_.get<syntax::GuardPattern>(clause.pattern).inner : clause.pattern, bound);
    for (const Name name : bound) scopes_.bind(Space::term, name);
    if (is_guarded) visit(ast_.get<syntax::GuardPattern>(clause.pattern).condition);
    visit(clause.body);
  }

  void visit(const syntax::TypecaseArm& arm) {
    const Scopes::Block block(scopes_);
    Names metavariables;
    visit(arm.pattern, &metavariables);
    for (const Name name : metavariables) scopes_.bind(Space::type, name);
    visit(arm.body);
  }

  /// Brings the variable into scope. Evaluation never tests its constraints, but they must exist.
  void visit(syntax::TypeParameterId id) {
    for (const syntax::Identifier& name : ast_[ast_[id].constraints]) {
      const Global* global = checker_.look_up(Space::constraint, name).global;
      if (global == nullptr || global->sort != GlobalKind::module) continue;
      checker_.report(ErrorCode::wrong_sort_of_name, name.at,
                      fmt::format("`{}` is a module, not a constraint", name.name.text()));
    }
    scopes_.bind(Space::type, ast_[id].name.name);
  }

  template <class... Parts>
  void in_block(const Parts&... parts) {
    const Scopes::Block block(scopes_);
    visit_each(parts...);
  }

  void needs_annotation(TermId id, std::string_view what) {
    checker_.report(ErrorCode::annotation_needed, ast_.range(id),
                    fmt::format("in bottom-up code, {} must be written out", what));
  }

  void annotated(const syntax::Annotate& node) {
    switch (ast_.kind(node.value)) {
      case TermKind::macro: visit(ast_.get<syntax::Macro>(node.value).pieces); break;
      case TermKind::array: visit(ast_.get<syntax::Array>(node.value).elements); break;
      default: visit(node.value);
    }
    visit(node.type);
  }

  void recursive(const syntax::Recursive& node) {
    const Scopes::Block block(scopes_);
    for (const syntax::RecursiveBinding& each : ast_[node.bindings]) scopes_.bind(Space::term, each.name.name);
    for (const syntax::RecursiveBinding& each : ast_[node.bindings]) visit(each.value);
    visit(node.next);
  }

  void open(const syntax::Open& node) {
    const Module* module = checker_.find_module(node.path);
    if (module == nullptr) return;
    const Scopes::Block block(scopes_);
    scopes_.open(module);
    visit(node.next);
  }

  template <class Node, class... Members>
  void members(TermId id, Members Node::*... member) {
    visit_each(ast_.get<Node>(id).*member...);
  }

  void dispatch(TermId id) {
    using namespace syntax;  // NOLINT(google-build-using-namespace): every case names a node
    switch (ast_.kind(id)) {
      case TermKind::unit:
      case TermKind::literal:
      case TermKind::default_literal:
      case TermKind::symbol: return;
      case TermKind::variable: checker_.look_up(id); return;
      case TermKind::type_argument: return members(id, &TypeArgument::type);
      case TermKind::match: return members(id, &Match::subject, &Match::clauses);
      case TermKind::function: return members(id, &Function::clauses);
      case TermKind::forall: return in_block(ast_.get<Forall>(id).parameter, ast_.get<Forall>(id).body);
      case TermKind::recursive: return recursive(ast_.get<Recursive>(id));
      case TermKind::record: return members(id, &Record::path, &Record::updates, &Record::removals);
      case TermKind::builtin: return members(id, &BuiltinCall::arguments);
      case TermKind::join_point: return members(id, &JoinPoint::body);
      case TermKind::annotate: return annotated(ast_.get<Annotate>(id));
      case TermKind::typecase: return members(id, &Typecase::subject, &Typecase::arms);
      case TermKind::open: return open(ast_.get<Open>(id));
      case TermKind::apply: return members(id, &Apply::function, &Apply::argument);
      case TermKind::branch: return members(id, &If::condition, &If::on_true, &If::on_false);
      case TermKind::pair: return members(id, &Pair::first, &Pair::second);
      case TermKind::sequence: return members(id, &Sequence::first, &Sequence::next);
      case TermKind::mutable_set: return members(id, &MutableSet::target, &MutableSet::path, &MutableSet::value);
      case TermKind::real: return members(id, &Real::body);
      case TermKind::macro: needs_annotation(id, "the type of a macro"); return members(id, &Macro::pieces);
      case TermKind::array: needs_annotation(id, "the type of an array"); return members(id, &Array::elements);
      case TermKind::exists:
        if (!ast_.get<Exists>(id).has_types) needs_annotation(id, "the types that an existential hides");
        return members(id, &Exists::types, &Exists::value);
      case TermKind::missing_body:
        checker_.report(ErrorCode::misplaced_form, ast_.range(id), "a body should follow here");
    }
  }

  /// `metavariables` is null outside the pattern of a typecase.
  void dispatch(TypeId id, Names* metavariables) {
    const auto both = [&](TypeId first, TypeId second) {
      visit(first, metavariables);
      visit(second, metavariables);
    };
    // The body of a forall or of an existential takes no part in a match, so what it names stays unbound.
    Names unbound;
    Names* inner = metavariables != nullptr ? &unbound : nullptr;
    const Scopes::Block block(scopes_);
    switch (ast_.kind(id)) {
      case TypeKind::unit:
      case TypeKind::literal:
      case TypeKind::symbol:
      case TypeKind::union_of: return;
      case TypeKind::variable: checker_.look_up(id); return;
      case TypeKind::pair: return both(ast_.get<syntax::PairType>(id).first, ast_.get<syntax::PairType>(id).second);
      case TypeKind::function:
        return both(ast_.get<syntax::FunctionType>(id).domain, ast_.get<syntax::FunctionType>(id).range);
      case TypeKind::apply:
        both(ast_.get<syntax::TypeApply>(id).function, ast_.get<syntax::TypeApply>(id).argument);
        checker_.uncover_type(ast_.get<syntax::TypeApply>(id));
        return;
      case TypeKind::of_term: return visit(ast_.get<syntax::TypeOfTerm>(id).term);
      case TypeKind::macro: return visit(ast_.get<syntax::MacroType>(id).pieces, metavariables);
      case TypeKind::record:
        for (const syntax::FieldType& field : ast_[ast_.get<syntax::RecordType>(id).fields]) {
          visit(field.type, metavariables);
        }
        return;
      case TypeKind::forall:
        visit(ast_.get<syntax::ForallType>(id).parameter);
        return visit(ast_.get<syntax::ForallType>(id).body, inner);
      case TypeKind::exists:
        visit(ast_.get<syntax::ExistsType>(id).parameters);
        return visit(ast_.get<syntax::ExistsType>(id).body, inner);
      case TypeKind::wildcard:
      case TypeKind::metavariable:
        if (metavariables == nullptr) {
          checker_.report(ErrorCode::misplaced_form, ast_.range(id),
                          "in bottom-up code, only the pattern of a typecase may leave a type open");
        } else if (ast_.kind(id) == TypeKind::metavariable) {
          metavariables->push_back(ast_.get<syntax::Metavariable>(id).name);
        }
    }
  }

  void dispatch(PatternId id, Names& bound) {
    const auto both = [&](PatternId first, PatternId second) {
      visit(first, bound);
      visit(second, bound);
    };
    switch (ast_.kind(id)) {
      case PatternKind::unit:
      case PatternKind::wildcard:
      case PatternKind::symbol:
      case PatternKind::literal:
      case PatternKind::default_literal:
      case PatternKind::guard: return;
      case PatternKind::variable: return bound.push_back(ast_.get<syntax::VariablePattern>(id).name);
      case PatternKind::dyn: return visit(ast_.get<syntax::DynPattern>(id).inner, bound);
      case PatternKind::union_case: return visit(ast_.get<syntax::CasePattern>(id).payload, bound);
      case PatternKind::array: return visit(ast_.get<syntax::ArrayPattern>(id).elements, bound);
      case PatternKind::pair:
        return both(ast_.get<syntax::PairPattern>(id).first, ast_.get<syntax::PairPattern>(id).second);
      case PatternKind::either:
        return both(ast_.get<syntax::OrPattern>(id).left, ast_.get<syntax::OrPattern>(id).right);
      case PatternKind::both:
        return both(ast_.get<syntax::AndPattern>(id).left, ast_.get<syntax::AndPattern>(id).right);
      case PatternKind::exists:
        visit(ast_.get<syntax::ExistsPattern>(id).variables);
        return visit(ast_.get<syntax::ExistsPattern>(id).inner, bound);
      case PatternKind::annotate:
        visit(ast_.get<syntax::AnnotatePattern>(id).type);
        return visit(ast_.get<syntax::AnnotatePattern>(id).inner, bound);
      case PatternKind::nominal:
        visit(ast_.get<syntax::NominalPattern>(id).nominal);
        return visit(ast_.get<syntax::NominalPattern>(id).inner, bound);
      case PatternKind::record:
        for (const syntax::FieldPattern& field : ast_[ast_.get<syntax::RecordPattern>(id).fields]) {
          visit(field.field);
          visit(field.pattern, bound);
        }
    }
  }

  Checker& checker_;
  const syntax::Ast& ast_;
  Scopes& scopes_;
};

void Checker::resolve_names(TermId id) { BottomUp(*this).visit(id); }

}  // namespace hopacsota::core::infer
