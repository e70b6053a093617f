// Prototypes and their instances.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/declare/declarer.h"
#include "core/infer/show.h"

namespace hopacsota::core::infer {

/// `prototype name t a b : ...` selects by `t`, whose kind takes `a` and `b`.
void Declarer::define_prototype(const Definition& definition) {
  const auto parameters = (*ast_)[definition.parameters];
  auto* prototype = new_global<Prototype>(GlobalKind::prototype, definition.name.name, &definition);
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

bool Declarer::instance_fits(const Definition& definition, const Prototype& prototype, const Nominal& nominal) {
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
  if (!rules_.dialect->checks_instances) return true;
  if (instances_.find(&prototype, &nominal) != nullptr) {
    return refuse(definition.name.at,
                  fmt::format("`{}` already has an instance of `{}`", nominal.name.text(), prototype.name.text()));
  }
  return prototype.package == input_.position || nominal.package == input_.position ||
         refuse(definition.name.at, "an instance belongs in the package of its prototype or of its nominal");
}

void Declarer::declare_instance(const Definition& definition) {
  const syntax::Identifier target = (*ast_)[definition.path].front();
  const Global* prototype = look_up(Space::constraint, definition.name).global;
  if (prototype != nullptr && prototype->sort != GlobalKind::prototype) {
    report(ErrorCode::wrong_sort_of_name, definition.name.at,
           fmt::format("`{}` is no prototype", prototype->name.text()));
  }
  const Type* head = type_of(look_up(Space::type, target));
  if (head->shape != Shape::nominal) report_not("a nominal or a union", target.at, head);
  if (unifier_.is_tainted()) return;
  const Nominal& nominal = as_nominal(head->nominal);
  if (!instance_fits(definition, as_prototype(prototype), nominal)) return;

  TypeList variables;
  for (const syntax::TypeParameterId id : (*ast_)[definition.parameters]) {
    variables.push_back(declare(id, nominal.parameters[variables.size()]->kind));
  }
  auto* instance = arena().make<Instance>(prototype, &nominal, ast_->file, &definition, Types(arena().copy(variables)),
                                          input_.precedence);
  instances_.add(instance, arena());
  instance->place = batcher_.add({.ast = ast_,
                                  .kind = syntax::StatementKind::instance,
                                  .definitions = {&definition, 1},
                                  .moment = moment_,
                                  .instances = instances_,
                                  .instance = instance,
                                  .is_tainted = unifier_.is_tainted()},
                                 statements_);
}

}  // namespace hopacsota::core::infer
