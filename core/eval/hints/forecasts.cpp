#include "core/eval/hints/forecasts.h"

#include <tsl/robin_map.h>

#include <algorithm>

#include "core/eval/hints/fingerprints.h"
#include "core/eval/hints/type_text.h"
#include "sched/support/hash.h"

namespace hopacsota::core::eval {

sched::Forecast forecast_method(const Program& program, sched::Body& caller, Words key) {
  sched::Forecast forecast{.family = static_cast<std::uint32_t>(sched::mix(key[0], 0))};
  if (program.hints == nullptr || program.hints->empty()) return forecast;
  caller.stack().on_new_segment([&] {
    const std::optional<Hints::Line> line = program.hints->find(fingerprint_of_method(program, key));
    if (!line) return;
    forecast.is_hint = true;
    forecast.urgency = line->urgency;
    if (const Type type = read_type(program, line->type)) forecast.guess = type.word();
  });
  return forecast;
}

std::string hints_after(const Program& program, const sched::Engine& engine) {
  const std::vector<sched::EndedBody> methods = engine.ended(program.methods);
  // A wrong guess ends in a build under `inline`, which asks for no hint.
  if (!methods.empty() && std::ranges::all_of(methods, &sched::EndedBody::was_hinted)) return {};
  std::uint64_t longest = 0;
  for (const sched::EndedBody& method : methods) longest = std::max(longest, method.chain);
  // A short chain cannot hold a build back, and most bodies are best left in the order of their claims.
  const std::uint64_t shortest_urgent = std::max<std::uint64_t>(longest / 16, 1000);
  tsl::robin_map<Word, std::string> texts;
  std::vector<Hints::Line> lines;
  for (const sched::EndedBody& method : methods) {
    Hints::Line& line = lines.emplace_back(Hints::Line{fingerprint_of_method(program, method.key), 0, {}});
    if (method.chain >= shortest_urgent) line.urgency = std::min<std::uint64_t>(method.chain, UINT32_MAX);
    // Its prologue gives the type at once.
    if (program.methods.announces(method.key)) continue;
    const auto [text, is_new] = texts.try_emplace(method.answer);
    if (is_new) text.value() = write_type(program, Type(method.answer));
    line.type = text->second;
  }
  return Hints::text_of(std::move(lines));
}

}  // namespace hopacsota::core::eval
