#include "cli/watchers.h"

#include <exception>

#include "driver/outputs.h"
#include "os/files.h"
#include "reports/explanation.h"
#include "reports/live/hud.h"
#include "tool/terminal.h"

namespace hopacsota::cli {
namespace {

struct Consumers final : sched::EventConsumer {
  void consume(const sched::Event& event) override {
    if (hud) hud->consume(event);
    if (timeline) timeline->consume(event);
  }

  std::optional<reports::Hud> hud;
  std::optional<sim::TimelineWriter> timeline;
};

}  // namespace

void Watchers::declare(Flags& flags) {
  flags.toggle("--hud", "Show each worker's body and the engine's counts on stderr, live", shows_hud_);
  flags.text({"--trace", "FILE", "Write what each worker ran, and when, as a trace for Perfetto"}, trace_);
}

sched::Execution Watchers::execute(const sched::Workload& workload, const sched::Policy& policy) const {
  if (!shows_hud_ && trace_.empty()) return sched::execute(workload, policy);
  driver::require_safe_output(trace_);
  Consumers consumers;
  if (!trace_.empty()) consumers.timeline.emplace(policy.mode == sched::Policy::Mode::simulation);
  sched::Execution execution;
  std::exception_ptr exception;
  try {
    std::optional<reports::LiveDisplay> display;
    if (shows_hud_) display.emplace(tool::error_screen(), [&hud = consumers.hud.emplace()] { return hud.lines(); });
    execution = sched::execute(workload, policy, &consumers);
  } catch (const sched::InternalError&) {
    exception = std::current_exception();
  }
  if (consumers.hud) os::write_error_stream(consumers.hud->summary());
  if (consumers.timeline)
    os::write_file(trace_, reports::timeline_trace(std::move(*consumers.timeline).take(), policy.spelling));
  if (exception) std::rethrow_exception(exception);
  return execution;
}

}  // namespace hopacsota::cli
