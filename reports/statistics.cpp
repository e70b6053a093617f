#include "reports/statistics.h"

#include "reports/json.h"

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

}  // namespace hopacsota::reports
