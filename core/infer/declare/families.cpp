// Finds the unions whose index grows without end, such as a `term n` with a case that holds a `term (succ n)`.

#include <algorithm>

#include "core/infer/declare/declarer.h"

namespace hopacsota::core::infer {
namespace {

template <class Test>
bool any_part(TypeStore& store, const Type* type, const Test& test) {
  return test(type) || (type->shape != Shape::exists && store.deeper([&] {
           return std::ranges::any_of(type->parts, [&](const Type* part) { return any_part(store, part, test); });
         }));
}

bool is_generalized(const Nominal& nominal, std::size_t index) {
  return std::ranges::count(nominal.generalized_cases, nominal.body->fields()[index].name) != 0;
}

TypeList payloads_of(const Nominal& nominal) {
  TypeList payloads;
  for (std::size_t index = 0; nominal.is_union && index < nominal.body->parts.size(); ++index) {
    const Type* type = nominal.body->parts[index];
    if (is_generalized(nominal, index)) {
      while (type->shape == Shape::forall) type = type->parts[1];
      if (type->shape != Shape::function) continue;
      type = type->parts[0];
    }
    payloads.push_back(type);
  }
  return payloads;
}

/// Whether a value of the type has a part that is of the variable's.
bool holds(TypeStore& store, const Type* type, const Type* variable) {
  return type == variable || (type->shape != Shape::apply && store.deeper([&] {
           return std::ranges::any_of(type->parts, [&](const Type* part) { return holds(store, part, variable); });
         }));
}

}  // namespace

void Declarer::note_growing_index(const Nominal& nominal) {
  const TypeList payloads = payloads_of(nominal);
  const auto in_payloads = [&](const auto& test) {
    return std::ranges::any_of(payloads, [&](const Type* payload) { return any_part(store_, payload, test); });
  };
  const auto is_variable = [](const Type* type) { return type->shape == Shape::variable; };
  const bool grows = in_payloads([&](const Type* type) {
    return type->shape == Shape::apply && type->parts[0] == nominal.type && !is_variable(type->parts[1]) &&
           any_part(store_, type->parts[1], is_variable);
  });
  if (!grows) return;
  // So must the unions that it holds lose theirs. The parameter of a `list` or an `option` is no index.
  in_payloads([&](const Type* type) {
    if (type->shape != Shape::nominal) return false;
    const Nominal& family = as_nominal(type->nominal);
    if (family.is_union && family.parameters.size() == 1 &&
        std::ranges::none_of(payloads_of(family),
                             [&](const Type* each) { return holds(store_, each, family.parameters[0]); }) &&
        std::ranges::count(package_.erased_families, &family) == 0)
      package_.erased_families.push_back(&family);
    return false;
  });
}

}  // namespace hopacsota::core::infer
