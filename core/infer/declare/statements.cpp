// The statements of a file, and the names that they add.

#include "core/infer/declare/declarer.h"

namespace hopacsota::core::infer {

void Declarer::statement(const syntax::Ast& ast, const syntax::Statement& statement) {
  const Definitions definitions = ast[statement.definitions];
  ast_ = &ast;
  ++moment_;
  switch (statement.kind) {
    case syntax::StatementKind::term:
    case syntax::StatementKind::recursive_terms: declare_terms(statement.kind, definitions); break;
    case syntax::StatementKind::alias: define_alias(definitions.front()); break;
    case syntax::StatementKind::nominal:
    case syntax::StatementKind::recursive_nominals:
      start_notes(definitions);
      in_statement(definitions, [&] { define_nominals(definitions); });
      break;
    case syntax::StatementKind::prototype:
      start_notes(definitions);
      in_statement(definitions, [&] { define_prototype(definitions.front()); });
      break;
    case syntax::StatementKind::instance:
      in_statement(definitions, [&] { declare_instance(definitions.front()); });
      break;
    case syntax::StatementKind::open:
      if (const Module* module = find_module(definitions.front().path)) open_in_file(*module);
      reset_statement();
  }
  ++statements_;
}

void Declarer::start_notes(Definitions definitions) {
  work_.type_definitions += definitions.size();
  write_to(*arena().make<Notes>(*ast_, definitions, arena()));
}

void Declarer::define(Space space, const Global* global, bool is_exported) {
  layer_->define(space, global->name, global, moment_, arena());
  if (is_exported) exports_->define(space, global->name, global, arena());
  if (space != Space::constraint) globals_.add(global, arena());
  work_.names += 3;
}

void Declarer::declare_terms(syntax::StatementKind kind, Definitions definitions) {
  const std::span<TermGlobal> globals = arena().array<TermGlobal>(definitions.size());
  BatchPlace place = batcher_.add({ast_, kind, definitions, moment_, instances_, globals.data()}, statements_);
  for (std::size_t index = 0; index < definitions.size(); ++index, ++place.position) {
    auto* global = new (&globals[index]) TermGlobal{{}, place};
    introduce(*global, GlobalKind::term, definitions[index].name.name, &definitions[index]);
    define(Space::term, global);
  }
}

void Declarer::define_alias(const Definition& definition) {
  start_notes({&definition, 1});
  Global* alias = new_global(GlobalKind::alias, definition.name.name, &definition);
  // It stays so if the type grows too large, so that a use of it is no second error.
  alias->type = store_.error();
  in_statement({&definition, 1}, [&] {
    const TypeList parameters = declare_all((*ast_)[definition.parameters]);
    alias->type = store_.bind(Shape::lambda, view(parameters), type(definition.type, Wildcards::refused));
  });
  define(Space::type, alias);
}

}  // namespace hopacsota::core::infer
