#include "core/lower/linker.h"

#include <algorithm>

#include "core/lower/lower.h"
#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {

using infer::GlobalKind;

Linker::Linker(Code& target, const infer::CheckedPackage& package, const Dialect& rules, sched::Interner& interner,
               sched::Stack& calls)
    : code(target), dialect(rules), names(interner), stack(calls), erased_families_(package.erased_families) {
  code.spans.emplace_back();
  for (const infer::Instance* instance : package.instances.all()) {
    instances_[instance->prototype].push_back(instance);
    instances_[instance->nominal].push_back(instance);
  }
}

TermId Linker::term(const infer::Global& global) {
  if (const auto known = terms_.find(&global); known != terms_.end()) return known->second;
  if (global.sort != GlobalKind::term) {
    const TermId id = stack.deeper([&] { return Lowering(*this, global.file, global.name).made_term(global); });
    return terms_[&global] = id;
  }
  // A definition can be recursive, so its node has its place before it is lowered. No root is larger than a function.
  const std::uint32_t place = code.reserve<Function>();
  waiting_.emplace_back([this, &global, place] {
    const TermId root = Lowering(*this, global.file, global.name).definition(global.definition->term);
    code.reserve<Function>();
    std::memcpy(code.edit<std::byte>(place), &code.get(root), sizeof(Function));
  });
  return terms_[&global] = static_cast<TermId>(place);
}

TypeId Linker::type(const infer::Global& global) {
  if (const auto known = types_.find(&global); known != types_.end()) return known->second;
  const TypeId id = global.sort == GlobalKind::nominal
                        ? nominal(infer::as_nominal(&global))
                        : stack.deeper([&] { return Lowering(*this, global.file, global.name).named_type(global); });
  return types_[&global] = id;
}

TypeId Linker::nominal(const infer::Nominal& nominal) {
  const auto number = static_cast<std::uint32_t>(code.nominals.size());
  code.nominals.push_back(
      {nominal.name, TypeId::none, {}, nominal.is_union, std::ranges::count(erased_families_, &nominal) != 0});
  numbers_[&nominal] = number;
  waiting_.emplace_back([this, &nominal, number] {
    Lowering lowering(*this, nominal.file, nominal.name);
    const TypeId body = lowering.nominal_body(nominal);
    code.nominals[number].body = body;
    code.nominals[number].has_terms = lowering.has_met_terms();
  });
  reach_instances(nominal);
  const std::uint32_t place = code.reserve<NominalType>();
  *code.edit<NominalType>(place) = {{{NominalType::tag, SpanId{}}}, static_cast<NominalId>(number)};
  return static_cast<TypeId>(place);
}

PrototypeId Linker::prototype(const infer::Global& global) {
  const std::uint32_t number = numbers_[&global] = prototype_count_++;
  reach_instances(global);
  return static_cast<PrototypeId>(number);
}

void Linker::reach_instances(const infer::Global& global) {
  const auto found = instances_.find(&global);
  if (found == instances_.end()) return;
  for (const infer::Instance* instance : found->second) {
    if (!numbers_.contains(instance->prototype) || !numbers_.contains(instance->nominal)) continue;
    waiting_.emplace_back([this, instance] {
      const TermId body =
          Lowering(*this, instance->file, instance->prototype->name).definition(instance->definition->term);
      code.nominals[numbers_[instance->nominal]].instances.push_back(
          {static_cast<PrototypeId>(numbers_[instance->prototype]), body});
    });
  }
}

void Linker::finish() {
  while (!waiting_.empty()) {
    const std::function<void()> next = std::move(waiting_.back());
    waiting_.pop_back();
    next();
  }
}

Code lower(const infer::Global& main, const infer::CheckedPackage& package, const Dialect& dialect,
           sched::Interner& names, sched::Stack& stack, std::span<const infer::Global* const> other_mains) {
  Code code;
  Linker linker(code, package, dialect, names, stack);
  code.main = linker.term(main);
  for (const infer::Global* other : other_mains) code.other_mains.push_back(linker.term(*other));
  stack.deeper([&] { linker.finish(); });
  return code;
}

}  // namespace hopacsota::core::lowered
