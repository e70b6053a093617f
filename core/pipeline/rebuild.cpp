#include "core/pipeline/rebuild.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "sched/support/hash.h"

namespace hopacsota::core {
namespace {

/// The order of interning decides the order of addresses, so the salt shuffles it.
void intern_shuffled(const lowered::NamePlaces& places, sched::Interner& names, std::uint64_t salt) {
  std::vector<std::pair<std::uint64_t, Name>> order;
  order.reserve(places.names.size() + places.strings.size());
  const auto add = [&](Name name) {
    if (name) order.emplace_back(sched::mix(salt, name.hash()), name);
  };
  for (const Name* name : places.names) add(*name);
  for (const Literal* string : places.strings) add(string->as_string());
  std::ranges::sort(order, {}, &decltype(order)::value_type::first);
  for (const auto& [rank, name] : order) names.intern(name.text());
}

lowered::Code with_names_in(lowered::Code code, sched::Interner& names, std::uint64_t salt) {
  const lowered::NamePlaces places = code.name_places();
  intern_shuffled(places, names, salt);
  for (Name* name : places.names) {
    if (*name) *name = Name(names, name->text());
  }
  for (Literal* string : places.strings) *string = Literal::of_string(Name(names, string->as_string().text()));
  return code;
}

}  // namespace

sched::Outcome recompile(sched::Engine& engine, const Analysis& analysis, const BuildOptions& options, Defect defect) {
  sched::Interner names(engine.salt());
  const lowered::Code code = with_names_in(analysis.code, names, engine.salt());
  return compile(engine, {analysis, code, names}, options, defect);
}

std::string inputs_of(const Analysis& analysis, const BuildOptions& options) {
  const Limits& limits = options.limits;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}\n", options.dialect->name, static_cast<int>(options.backend),
                  static_cast<int>(options.chosen_validation()), static_cast<int>(options.emit),
                  spelling(options.default_int), options.default_float ? spelling(*options.default_float) : "",
                  limits.inline_depth, limits.if_depth, limits.steps, limits.body_mebibytes, limits.nested_bodies);
  for (const auto& file : analysis.sources.files()) text += fmt::format("{}\n{}", file->text.size(), file->text);
  return text;
}

}  // namespace hopacsota::core
