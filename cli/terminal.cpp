#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>

#include "os/files.h"
#include "os/signals.h"
#include "sched/interrupt.h"

namespace hopacsota::cli {
namespace {

std::atomic<bool> is_drawn = false;
std::atomic<bool> is_erased = false;

reports::Screen::Size terminal_size() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return {};
  return {size.ws_col, size.ws_row};
}

}  // namespace

reports::Screen error_screen() {
  if (!os::is_terminal(os::Stream::error)) return {os::write_error_stream, nullptr};
  const auto draw = [](std::string_view text) {
    is_drawn = true;
    if (!is_erased) os::write_error_stream(text);
    is_drawn = text != reports::erase_display;
  };
  return {draw, terminal_size};
}

void erase_error_screen() {
  is_erased = true;
  if (!is_drawn) return;
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, reports::erase_display.data(), reports::erase_display.size());
}

void defer_interrupts() {
  // Long enough for `explain` to show the small schedule that it has come to.
  constexpr double grace_seconds = 0.1;
  sched::interruption = [] { return os::seconds_since_signal() > grace_seconds; };
  os::defer_signals();
}

bool is_interrupted() { return os::is_interrupted(); }

}  // namespace hopacsota::cli
