// Prototypes and their instances.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/checker.h"
#include "core/infer/show.h"

namespace hopacsota::core::infer {

/// `prototype name t a b : ...` selects by `t`, whose kind takes `a` and `b`.
void Checker::define_prototype(const Definition& definition) {
  const auto parameters = (*ast_)[definition.parameters];
  auto* prototype = new_global<Prototype>(GlobalKind::prototype, definition.name.name, definition);
  TypeList variables = declare_all(parameters.subspan(1));
  prototype->kind = store_.kind_taking(view(variables));
  const Constraints itself{0, store_.arena().make<PrototypeList>(prototype, nullptr)};
  variables.insert(variables.begin(), store_.variable((*ast_)[parameters[0]].name.name, prototype->kind, 0, itself));
  bind_types(view(variables).first(1));
  const Type* body = type(definition.type, Wildcards::refused);
  require_used(view(variables), body, definition.name.at);
  prototype->type = store_.bind(Shape::forall, view(variables), body);
  define(Space::term, prototype);
  define(Space::constraint, prototype);
}

bool Checker::is_local(const Global* global) const {
  // A package's files are numbered after those of all that it depends on.
  return global->file != nullptr && global->file->ast->file >= package_.files.front().ast->file;
}

bool Checker::instance_fits(const Definition& definition, const Prototype& prototype, const Nominal& nominal) {
  const auto refuse = [&](Range at, std::string message) {
    report(ErrorCode::malformed_instance, at, std::move(message));
    return false;
  };
  const Kind* rest = nominal.kind;
  for (const syntax::TypeParameterId id : (*ast_)[definition.parameters]) {
    const syntax::TypeParameter& parameter = (*ast_)[id];
    if (rest->is_star()) {
      return refuse(parameter.name.at, fmt::format("`{}` has no parameter for this variable", nominal.name.text()));
    }
    if (parameter.kind != syntax::KindId::unspecified) {
      return refuse(parameter.name.at, "an instance's variable takes its kind from the nominal: leave it out");
    }
    for (const Type* rest_of_type = prototype.type->parts[1]; rest_of_type->shape == Shape::forall;
         rest_of_type = rest_of_type->parts[1]) {
      if (rest_of_type->parts[0]->variable()->spelling != parameter.name.name) continue;
      return refuse(parameter.name.at, "the prototype has a variable of this name: choose another");
    }
    rest = rest->result;
  }
  if (!store_.same(rest, prototype.kind)) {
    report({ErrorCode::malformed_instance,
            {},
            fmt::format("with these variables, `{}` is of another kind than `{}` selects by", nominal.name.text(),
                        prototype.name.text()),
            show(prototype.kind),
            show(rest)},
           definition.name.at);
    return false;
  }
  if (!options_.dialect->checks_instances) return true;
  if (package_.instances.find(&prototype, &nominal) != nullptr) {
    return refuse(definition.name.at,
                  fmt::format("`{}` already has an instance of `{}`", nominal.name.text(), prototype.name.text()));
  }
  return is_local(&prototype) || is_local(&nominal) ||
         refuse(definition.name.at, "an instance belongs in the package of its prototype or of its nominal");
}

void Checker::define_instance(const Definition& definition) {
  const syntax::Identifier target = (*ast_)[definition.path].front();
  const Global* prototype = look_up(Space::constraint, definition.name).global;
  if (prototype != nullptr && prototype->sort != GlobalKind::prototype) {
    report(ErrorCode::wrong_sort_of_name, definition.name.at,
           fmt::format("`{}` is no prototype", prototype->name.text()));
  }
  const Type* head = look_up(Space::type, target).type();
  if (head->shape != Shape::nominal) report_not("a nominal or a union", target.at, head);
  if (unifier_.is_tainted()) return;
  const Nominal& nominal = as_nominal(head->nominal);
  if (!instance_fits(definition, as_prototype(prototype), nominal)) return;

  TypeList variables;
  for (const syntax::TypeParameterId id : (*ast_)[definition.parameters]) {
    variables.push_back(declare(id, nominal.parameters[variables.size()]->kind));
  }
  const Types parameters = store_.arena().copy(variables);
  package_.instances.add(
      store_.arena().make<Instance>(prototype, &nominal, file_, &definition, parameters, options_.precedence),
      store_.arena());

  const Type* body = prototype->type->parts[1];
  for (; body->shape == Shape::forall; body = body->parts[1]) variables.push_back(body->parts[0]);
  bind_types(view(variables));
  note(definition.term).foralls = store_.arena().copy(variables);
  const Type* selector = store_.apply(head, parameters);
  term(definition.term, store_.substitute(body, prototype->type->parts.first(1), {&selector, 1}));
}

}  // namespace hopacsota::core::infer
