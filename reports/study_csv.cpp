#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/format/settings.h"
#include "reports/study.h"

namespace hopacsota::reports {

std::string bodies_csv(std::span<const sim::Study> studies) {
  Table table;
  for (const char* title : {"id", "kind", "name", "position", "key", "annotated", "self_cost", "inclusive_cost",
                            "parent", "waited_children", "unwaited_children", "waited_ids", "unwaited_ids", "critical",
                            "unit", "program", "settings"}) {
    table.columns.push_back({title});
  }
  for (const sim::Study& study : studies) {
    const std::string settings = settings_text(std::span(&study, 1));
    std::size_t id = 0;
    for (const sim::BodyTable::Row& row : study.table.rows) {
      const sim::Origin& origin = study.table.origins[row.origin];
      table.rows.push_back({fmt::to_string(id++), origin.kind, origin.name, origin.position, row.key,
                            fmt::to_string(row.is_annotated), fmt::to_string(row.self_cost),
                            fmt::to_string(row.inclusive_cost), row.parent ? fmt::to_string(*row.parent) : "",
                            fmt::to_string(row.waited_for.size()), fmt::to_string(row.not_waited_for.size()),
                            fmt::to_string(fmt::join(row.waited_for, " ")),
                            fmt::to_string(fmt::join(row.not_waited_for, " ")), fmt::to_string(row.is_critical),
                            study.unit, study.name, settings});
    }
  }
  return csv_text(table);
}

}  // namespace hopacsota::reports
