#include "core/lower/lower.h"

#include <algorithm>

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {
namespace {

/// A nominal and a function of types are compared by their nodes. Any other type is only its structure.
bool has_identity(const infer::Global& type) {
  switch (type.sort) {
    case infer::GlobalKind::alias: return type.definition->parameters.size != 0;
    case infer::GlobalKind::builtin_type: return type.type->shape == infer::Shape::lambda;
    default: return type.sort == infer::GlobalKind::nominal;
  }
}

Root lower_job(const Job& job, Context& context) {
  const infer::Global& global = *job.global;
  const auto root = [](auto id) { return Root{static_cast<std::uint32_t>(id)}; };
  Lowering lowering(context, job.notes, global.name);
  if (job.instance != nullptr) return root(lowering.definition(job.definition->term));
  switch (global.sort) {
    case infer::GlobalKind::term: return root(lowering.definition(job.definition->term));
    case infer::GlobalKind::module: return root(lowering.module(*global.type->module));
    case infer::GlobalKind::constructor: return root(lowering.constructor(infer::as_constructor(&global)));
    case infer::GlobalKind::prototype: return root(lowering.prototype(global, static_cast<PrototypeId>(job.number)));
    case infer::GlobalKind::nominal: {
      const TypeId body = lowering.nominal_body(infer::as_nominal(&global));
      return {static_cast<std::uint32_t>(body), lowering.has_met_terms()};
    }
    default: return root(lowering.named_type(global));
  }
}

}  // namespace

TypeId Context::type(const infer::Global& global) {
  if (has_identity(global)) return static_cast<TypeId>(mention(global));
  if (const TypeId known = closed_type(&global); known != TypeId::none) return known;
  const std::size_t bytes_before = unshared_bytes();
  const TypeId id = stack.deeper([&] { return Lowering(*this, global.notes, global.name).named_type(global); });
  add_closed_type(&global, id, bytes_before);
  return id;
}

TypeId Context::shared_type(const void* source) const {
  const auto found = std::ranges::lower_bound(order_.shared_types, source, {}, &SharedType::source);
  return found != order_.shared_types.end() && found->source == source ? found->id : TypeId::none;
}

void Context::add_closed_type(const void* source, TypeId id, std::size_t unshared_bytes_before) {
  constexpr std::size_t large = 1024;
  closed_types_.emplace(source, id);
  const std::size_t bytes = unshared_bytes() - unshared_bytes_before;
  if (bytes < large) return;
  result_.shared_types.push_back({source, id});
  shared_bytes_ += bytes;
}

Lowered lower(const Order& order, const Dialect& dialect, sched::Interner& names, sched::Stack& stack,
              const std::function<void(std::size_t)>& on_progress) {
  Lowered result{Piece(order.origin, order.room)};
  result.roots.reserve(order.jobs.size());
  result.mentions.reserve(4 * order.jobs.size());
  Context context(order, result, dialect, names, stack);
  for (const Job& job : order.jobs) {
    const std::size_t before = result.piece.bytes().size();
    result.roots.push_back(lower_job(job, context));
    on_progress(result.piece.bytes().size() - before);
  }
  return result;
}

}  // namespace hopacsota::core::lowered
