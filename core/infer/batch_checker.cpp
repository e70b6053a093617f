// Top-level terms, and the bodies of instances.

#include "core/infer/batch_checker.h"

#include <fmt/core.h>

#include <algorithm>

namespace hopacsota::core::infer {

BatchChecker::BatchChecker(const Batch& batch, CheckedBatch& result, const ResultOf& result_of,
                           const Progress& on_progress, sched::Interner& names, sched::Stack& stack)
    : Checker(batch.package->rules, {result.arena, result.diagnostics, on_progress}, names, stack),
      batch_(batch),
      result_(result),
      result_of_(result_of),
      terms_(result.arena.array<CheckedTerm>(batch.size)) {
  // A faulty definition keeps this type, so that a use of it is no second error.
  std::ranges::uninitialized_fill(terms_, CheckedTerm{batch.is_top_down ? store_.error() : nullptr});
  required_.reserve(64);
}

void BatchChecker::run() {
  for (Tasks rest = batch_.tasks; !rest.empty();) {
    std::size_t checked = 1;
    in_statement(rest.front().definitions, [&] { checked = check(rest); });
    rest = rest.subspan(checked);
  }
  result_.terms = terms_;
  result_.usage = {usage_.source_bytes, result_.arena.capacity()};
}

const CheckedBatch& BatchChecker::result_for(const Batch& batch) {
  auto& [known, result] = known_[(batch.number + 11 * batch.package->position) % known_.size()];
  if (known != &batch) {
    report_progress();
    result = &result_of_(batch);
    known = &batch;
  }
  return *result;
}

const Type* BatchChecker::type_of_term(const TermGlobal& global) {
  const auto [batch, position] = global.place;
  if (batch == &batch_) return terms_[position].type;
  return batch->is_top_down ? result_for(*batch).terms[position].type : nullptr;
}

Usage BatchChecker::earlier_usage() {
  if (result_.earlier_usage) return *result_.earlier_usage;
  Usage total;
  const auto add = [&](const Usage& usage) {
    total = {total.source_bytes + usage.source_bytes, total.type_bytes + usage.type_bytes};
  };
  for (std::size_t number = batch_.number; number-- > 0;) {
    const CheckedBatch& earlier = result_for(*batch_.package->batches[number]);
    add(earlier.usage);
    if (!earlier.earlier_usage) continue;
    add(*earlier.earlier_usage);
    break;
  }
  return result_.earlier_usage.emplace(total);
}

std::size_t BatchChecker::check(Tasks tasks) {
  const Task& task = tasks.front();
  instances_ = task.instances;
  scopes_.stand_at(*batch_.layer, task.moment);
  if (task.kind == syntax::StatementKind::instance) {
    check_instance(task);
  } else if (task.kind == syntax::StatementKind::term && rules_.infers_recursion && batch_.is_top_down) {
    return check_inferring_recursion(tasks);
  } else {
    check_terms(tasks.first(1), task.kind == syntax::StatementKind::recursive_terms);
  }
  return 1;
}

Notes& BatchChecker::start_notes(const Task& task, const Definition& definition, BatchPlace place) {
  write_to(*result_.arena.make<Notes>(*task.ast, Definitions(&definition, 1), result_.arena));
  terms_[place.position].notes = notes_;
  return *notes_;
}

bool BatchChecker::check_terms(Tasks tasks, bool is_recursive, bool is_trial) {
  boost::container::small_vector<syntax::RecursiveBinding, 4> bindings;
  boost::container::small_vector<TopLevel, 4> tops;
  NameIndex index;
  for (const Task& task : tasks) {
    for (const TermGlobal& global : std::span(task.globals, task.definitions.size())) {
      const Definition& definition = *global.definition;
      tops.push_back({&global, &start_notes(task, definition, global.place)});
      if (index.find(bindings, global.name, [](const auto& each) { return each.name.name; }) != NameIndex::none) {
        report(ErrorCode::name_clash, definition.name.at,
               fmt::format("this block defines `{}` twice", global.name.text()));
      }
      bindings.push_back({definition.name, definition.term});
    }
  }
  if (is_recursive) scopes_.stand_at(*batch_.layer, tasks.back().moment + 1);

  if (!batch_.is_top_down) {
    for (const TopLevel& top : tops) {
      write_to(*top.notes);
      resolve_names(top.global->definition->term);
    }
    return true;
  }
  const TypeList types = is_recursive
                             ? recursive_bindings({bindings.data(), bindings.size()}, {tops.data(), tops.size()})
                             : TypeList{binding(bindings[0].name, bindings[0].value)};
  if (is_trial && !unbound_terms_.empty()) return false;
  finish_statement();
  // The type of a faulty definition would only cause more errors.
  for (std::size_t each = 0; each < types.size() && !unifier_.is_tainted(); ++each)
    terms_[tops[each].global->place.position].type = settle(types[each], true);
  return true;
}

void BatchChecker::check_instance(const Task& task) {
  const Instance& instance = *task.instance;
  const Definition& definition = *instance.definition;
  start_notes(task, definition, instance.place);
  unifier_.set_tainted(task.is_tainted);
  const Type* generic = instance.prototype->type;
  TypeList variables(instance.parameters.begin(), instance.parameters.end());
  const Type* body = generic->parts[1];
  for (; body->shape == Shape::forall; body = body->parts[1]) variables.push_back(body->parts[0]);
  bind_types(view(variables));
  note(definition.term).foralls = store_.arena().copy(variables);
  const Type* selector = store_.apply(instance.nominal->type, instance.parameters);
  term(definition.term, store_.substitute(body, generic->parts.first(1), {&selector, 1}));
}

std::unique_ptr<const CheckedBatch> check_batch(const Batch& batch, const ResultOf& result_of,
                                                const Progress& on_progress, sched::Interner& names,
                                                sched::Stack& stack) {
  auto result = std::make_unique<CheckedBatch>();
  BatchChecker(batch, *result, result_of, on_progress, names, stack).run();
  return result;
}

}  // namespace hopacsota::core::infer
