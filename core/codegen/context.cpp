#include "core/codegen/context.h"

#include "core/eval/show.h"
#include "core/eval/stops.h"

namespace hopacsota::core::codegen {

Context::Context(const eval::Program& program, sched::Body& body, std::string_view backend)
    : evaluator_(program, body, program.backend, program.code.get(program.code.main).at),
      stack_(body.stack()),
      backend_(backend),
      main_(evaluator_.place()) {}

Atoms Context::variables_of(Type type) {
  if (const auto known = variables_.find(type); known != variables_.end()) return known->second;
  eval::Builder& builder = evaluator_.builder();
  builder.set_next_variable(0);
  return variables_[type] = builder.atoms_of(builder.fresh(type));
}

Atoms Context::fields_of(const Statement& statement) {
  Type type = statement.atoms(0)[0].type.inner();
  Atoms fields = variables_of(type);
  const auto narrow_to = [&](Name name) {
    std::size_t index = 0;
    for (; type.shape().name(index) != name; ++index)
      fields = fields.subspan(variables_of(type.members()[index]).size());
    type = type.members()[index];
    fields = fields.first(variables_of(type).size());
  };
  if (statement.operation == Operation::read_field) narrow_to(Name::from_word(statement.detail));
  if (statement.operation == Operation::write_field) {
    for (const Argument& key : statement.arguments.subspan(2)) narrow_to(key.text());
  }
  return fields;
}

void Context::fail(ErrorCode code, std::string message, Type observed) {
  Diagnostic diagnostic{code, {}, std::move(message), {}, observed ? eval::show_briefly(program().code, observed) : ""};
  for (const eval::Place* caller : callers_) eval::append_place(program().code, *caller, diagnostic.trace);
  throw eval::BodyError(std::move(diagnostic), *place_, "codegen-error");
}

void Context::refuse(Type type) {
  std::string_view what = "such a type";
  if (type.is(Sort::layout)) what = "mutable layouts on the stack";
  if (type.is(Sort::function)) what = "function pointers or C++ closures";
  if (type.is(Sort::exists) || type.is(Sort::forall)) what = "existentials or foralls at run time";
  fail(ErrorCode::unsupported_type, fmt::format("the {} backend does not have {}", backend_, what), type);
}

void Context::refuse(const Statement& statement) {
  std::string what = "`join_backend`";
  if (statement.operation == Operation::builtin)
    what = fmt::format("`{}` at run time", info(statement.builtin).spelling);
  fail(ErrorCode::unsupported_operation, fmt::format("the {} backend does not have {}", backend_, what));
}

}  // namespace hopacsota::core::codegen
