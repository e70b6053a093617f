#include "driver/dialect_hint.h"

#include <fmt/core.h>

#include "core/pipeline/analysis.h"
#include "sched/execute.h"

namespace hopacsota::driver {

std::string dialect_hint(core::BuildOptions options, std::string_view status) {
  if (status != "package-error" && status != "parse-error" && status != "type-error") return {};
  if (options.diagnostics == core::DiagnosticsFormat::json) return {};
  const core::Dialect* chosen = options.dialect;
  const sched::Workload analyze = [&](sched::Engine& engine) {
    return sched::Outcome{core::analyze(engine, options)->status, {}, {}, {}};
  };
  for (const core::Dialect* dialect : core::dialects) {
    options.dialect = dialect;
    if (dialect == chosen || sched::execute(analyze, {}).outcome.status != "ok") continue;
    return fmt::format(
        "note: this was read as {0}, and it parses and checks as {1}:\n"
        "      give --dialect {1}, or put `dialect = \"{1}\"` in hopacsota.toml\n",
        chosen->name, dialect->name);
  }
  return {};
}

}  // namespace hopacsota::driver
