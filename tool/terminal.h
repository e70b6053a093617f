#pragma once

// Where a command's text goes, the error stream as a live display, and Ctrl-C.

#include <optional>

#include "os/files.h"
#include "reports/live/gate_progress.h"
#include "reports/live/live_display.h"

namespace hopacsota::tool {

/// What becomes of a command's text if one of its outputs is stdout.
enum class Displaced : std::uint8_t { to_error_stream, dropped };
/// Writes the text to stdout, unless one of the outputs goes there.
void print(std::string_view text, const std::vector<os::NamedPath>& outputs,
           Displaced displaced = Displaced::to_error_stream);

reports::Screen error_screen();
/// Erases what is drawn on that screen, for good. A signal handler may call it.
void erase_error_screen();

/// For a command that has results to save. From now on a signal only makes `is_interrupted` true, and a moment later
/// the builds that still run throw `sched::Interrupted`. `run_command_line` then ends the process by that signal.
void defer_interrupts();
bool is_interrupted();

/// Defers interrupts, and shows a sweep's progress if stderr is a terminal. It refers to the programs.
class LiveSweep {
 public:
  explicit LiveSweep(const std::vector<sim::Program>& programs);

  std::function<void(const sim::Progress&)> watch() {
    return [this](const sim::Progress& now) { progress_.update(now); };
  }

 private:
  reports::GateProgress progress_;
  std::optional<reports::LiveDisplay> display_;
};

}  // namespace hopacsota::tool
