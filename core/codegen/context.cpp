#include "core/codegen/context.h"

#include <charconv>
#include <cstdlib>

namespace hopacsota::core::codegen {

std::string_view Context::keep(std::size_t number) {
  constexpr std::size_t most_digits = 20;
  char* const digits = input_.body.lasting().array<char>(most_digits).data();
  return {digits, std::to_chars(digits, digits + most_digits, number).ptr};
}

std::string Context::text_of(const Output::Part& part) const {
  std::string text;
  output_.append_to(text, part);
  return text;
}

Output Context::finish(std::vector<Output::Part> parts) {
  output_.parts = std::move(parts);
  return std::move(output_);
}

Atoms Context::variables_of(Type type) {
  if (const auto known = variables_.find(type); known != variables_.end()) return known->second;
  return variables_[type] = input_.host.open(type);
}

Atoms Context::fields_of(const Statement& statement) {
  if (last_fields_.first == &statement) return last_fields_.second;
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
  last_fields_ = {&statement, fields};
  return fields;
}

void Context::fail(ErrorCode code, std::string message, Type observed) {
  callers_.push_back(place_);
  input_.host.fail({code, {}, std::move(message), {}, observed ? input_.host.show(observed) : ""}, callers_);
  std::abort();
}

void Context::refuse(Type type) {
  std::string_view what = "such a type";
  if (type.is(Sort::layout)) what = "mutable layouts on the stack";
  if (type.is(Sort::function)) what = "function pointers or C++ closures";
  if (type.is(Sort::exists) || type.is(Sort::forall)) what = "existentials or foralls at run time";
  fail(ErrorCode::unsupported_type, fmt::format("the {} backend does not have {}", input_.backend.language, what),
       type);
}

void Context::refuse(const Statement& statement) {
  std::string what = "`join_backend`";
  if (statement.operation == Operation::builtin)
    what = fmt::format("`{}` at run time", info(statement.builtin).spelling);
  fail(ErrorCode::unsupported_operation, fmt::format("the {} backend does not have {}", input_.backend.language, what));
}

}  // namespace hopacsota::core::codegen
