#include "core/eval/key_growth.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/eval/keys.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

using Passes = std::vector<const sched::PathStep*>;

/// The steps of the join point that has the most. Several may grow in step, and then the first met leads the others.
Passes most_passed(const Program& program, std::span<const sched::PathStep> steps) {
  std::map<std::pair<const sched::KindBase*, Word>, std::size_t> numbers;
  std::vector<Passes> join_points;
  std::size_t most = 0;
  for (const sched::PathStep& step : steps) {
    const bool is_function = step.kind == &program.closures || step.kind == &program.validations;
    const Word code = is_function ? sched::to_word(function_in(step.key)) : step.key[0];
    const auto [number, is_new] = numbers.try_emplace({step.kind, code}, join_points.size());
    Passes& passes = is_new ? join_points.emplace_back() : join_points[number->second];
    passes.push_back(&step);
    most = std::max(most, passes.size());
  }
  const auto first =
      std::ranges::find_if(join_points, [&](const Passes& each) { return each.size() >= most - most / 8; });
  return first != join_points.end() ? std::move(*first) : Passes();
}

std::string key_text(const Program& program, const sched::PathStep& step) {
  constexpr std::size_t longest = 72;
  Heap heap;
  const Environment environment =
      step.kind == &program.type_cells ? Environment{{}, captured_types(step.key), {}} : read_for_show(heap, step.key);
  sched::Stack stack;
  std::string text;
  const auto add = [&](std::string_view mark, auto part) {
    if (text.size() <= longest)
      text += fmt::format("{}{}{}", text.empty() ? "" : "; ", mark, show(program.code, part, longest, stack));
  };
  for (Value* term : environment.terms) {
    // A function would show as an arrow, so show what it captures.
    auto* function = term->as<Closure>();
    for (Value* part : function != nullptr ? function->terms() : std::span(&term, 1)) add("", part);
  }
  for (const Type type : environment.types) add("type ", type);
  if (text.size() <= longest) return text;
  std::size_t end = longest;
  while ((text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

}  // namespace

const sched::KindBase* add_key_notes(const Program& program, const sched::Stop& stop, Diagnostic& diagnostic) {
  // The root has no key. A loop leaves no trace on the path, and shows only in all that was opened.
  constexpr std::size_t deep_recursion = 8;
  Passes passes = most_passed(program, std::span(stop.path).subspan(1));
  const bool is_nested = passes.size() >= deep_recursion || stop.meter == nullptr;
  if (!is_nested) passes = most_passed(program, stop.meter->opened());
  if (passes.empty()) return nullptr;

  const sched::Description body = passes.back()->kind->describe(passes.back()->key);
  diagnostic.notes.push_back(fmt::format("`{}` at {} has {} {}", body.name, body.position, passes.size(),
                                         is_nested ? "specializations open" : "specializations"));
  constexpr std::size_t first_shown = 3;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    if (index >= first_shown && index + 1 < passes.size()) continue;
    const std::string text = key_text(program, *passes[index]);
    diagnostic.notes.push_back(fmt::format("its key {} takes {} bytes{}{}", index + 1, passes[index]->key.size_bytes(),
                                           text.empty() ? "" : ": ", text));
  }
  return passes.back()->kind;
}

}  // namespace hopacsota::core::eval
