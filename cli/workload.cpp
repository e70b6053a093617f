#include "cli/build_settings.h"
#include "core/build/build.h"

namespace hopacsota::cli {

sched::Workload workload_for(core::BuildOptions options) {
  return [options = std::move(options)](sched::Engine& engine) { return core::build(engine, options); };
}

}  // namespace hopacsota::cli
