#include "reports/statistics.h"

#include "reports/format/json.h"

namespace hopacsota::reports {

std::string statistics_json(const sched::Execution& execution, const sched::Policy& policy, std::string_view commit) {
  const sched::Statistics& statistics = execution.statistics;
  Json milliseconds = Json::object();
  for (const sched::PhaseTime& phase : statistics.phases) milliseconds[phase.phase] = phase.milliseconds;
  return json_text({{"status", execution.outcome.status},
                    {"commit", commit},
                    {"policy", policy.spelling},
                    {"bodies", statistics.bodies},
                    {"steps", statistics.steps},
                    {"restarts", statistics.restarts},
                    {"threads", statistics.threads},
                    {"milliseconds", milliseconds}});
}

std::vector<sched::PhaseTime> phases_in(std::string_view statistics) {
  const Json json = Json::parse(statistics, nullptr, false);
  std::vector<sched::PhaseTime> phases;
  if (!json.contains("milliseconds")) return phases;
  for (const auto& [phase, milliseconds] : json["milliseconds"].items()) phases.push_back({phase, milliseconds});
  return phases;
}

}  // namespace hopacsota::reports
