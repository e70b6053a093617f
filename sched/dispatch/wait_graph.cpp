// Who waits for whom, and where, in a run in which nothing can move. The cursor's chain comes first.

#include <fmt/core.h>

#include "sched/dispatch/dispatcher.h"

namespace hopacsota::sched {
namespace {

std::string name_of(const Cell& cell) {
  const Description description = cell.kind().describe(cell.key.words);
  const std::string name = fmt::format("{} `{}`", cell.kind().name(), description.name);
  return description.position.empty() ? name : fmt::format("{} ({})", name, description.position);
}

std::string_view condition_of(const Cell& cell) {
  if (cell.has_answer) return "has its answer";
  switch (cell.state()) {
    case Cell::State::idle: return "has not started";
    case Cell::State::queued: return "is queued";
    case Cell::State::running: return "is running";
    case Cell::State::parked:
    case Cell::State::calling: return "is waiting";
    case Cell::State::ended: return "has failed";
    case Cell::State::abandoned: break;
  }
  return "was abandoned";
}

}  // namespace

void Dispatcher::stall() {
  const std::vector<Cell*> all = cells();
  constexpr std::size_t most_shown = 40;
  std::vector<const Cell*> shown;
  std::string text = fmt::format("the run has stalled with the merge at {}; the wait-for graph:", name_of(cursor()));
  const auto show_chain = [&](Cell* cell) {
    while (cell->is_waiting() && shown.size() < most_shown && std::ranges::count(shown, cell) == 0) {
      shown.push_back(cell);
      Cell& callee = cell->task->awaited().stand_in();
      const std::string site = cell->kind().describe_site(cell->task->site());
      text += fmt::format("\n  {} waits{}{} for {}, which {}", name_of(*cell), site.empty() ? "" : " at ", site,
                          name_of(callee), condition_of(callee));
      cell = &callee;
    }
  };
  show_chain(&cursor());
  for (Cell* cell : all) show_chain(cell);
  const std::size_t parked = std::ranges::count_if(all, &Cell::is_waiting);
  if (parked > shown.size()) text += fmt::format("\n  and {} more", parked - shown.size());
  abort(std::make_exception_ptr(InternalError(text)));
}

}  // namespace hopacsota::sched
