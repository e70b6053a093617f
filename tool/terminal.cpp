#include "tool/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "os/files.h"
#include "os/signals.h"
#include "sched/interrupt.h"

namespace hopacsota::tool {
namespace {

std::atomic<bool> is_drawn = false;
std::atomic<bool> is_erased = false;

reports::Screen::Size terminal_size() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return {};
  return {size.ws_col, size.ws_row};
}

}  // namespace

void print(std::string_view text, const std::vector<os::NamedPath>& outputs, Displaced displaced) {
  if (std::ranges::none_of(outputs, os::is_standard_output, &os::NamedPath::path)) {
    os::write_file("-", text);
  } else if (displaced == Displaced::to_error_stream) {
    os::write_error_stream(text);
  }
}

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

LiveSweep::LiveSweep(const std::vector<sim::Program>& programs) : progress_(programs) {
  defer_interrupts();
  if (os::is_terminal(os::Stream::error)) display_.emplace(error_screen(), [this] { return progress_.lines(); });
}

}  // namespace hopacsota::tool
