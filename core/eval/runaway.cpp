#include "core/eval/runaway.h"

#include <fmt/core.h>
#include <tsl/robin_map.h>

namespace hopacsota::core::eval {

void add_cycle_note(std::span<const Lap> laps, Diagnostic& diagnostic) {
  // The cycle is the last round of the place that is passed most often.
  struct Passes {
    std::size_t count = 0;
    std::size_t last = 0;
  };
  tsl::robin_map<sched::Word, Passes> passes;
  std::span<const Lap> round;
  std::size_t most = 2;
  for (std::size_t index = 0; index < laps.size(); ++index) {
    Passes& seen = passes[laps[index].place];
    if (++seen.count >= most) {
      most = seen.count;
      round = laps.subspan(seen.last, index - seen.last);
    }
    seen.last = index;
  }

  constexpr std::size_t most_names = 12;
  std::vector<std::string_view> names;
  for (const Lap& lap : round) {
    if (!lap.name.empty() && (names.empty() || names.back() != lap.name)) names.push_back(lap.name);
  }
  if (names.empty()) return;
  if (names.size() > 1 && names.back() == names.front()) names.pop_back();
  std::string note = "the cycle is ";
  for (const std::string_view name : std::span(names).first(std::min(names.size(), most_names)))
    note += fmt::format("`{}` -> ", name);
  diagnostic.notes.push_back(fmt::format("{}{}`{}`", note, names.size() > most_names ? "... -> " : "", names.front()));
}

}  // namespace hopacsota::core::eval
