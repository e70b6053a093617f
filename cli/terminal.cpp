#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "os/files.h"

namespace hopacsota::cli {
namespace {

std::atomic<bool> defers = false;
std::atomic<int> deferred_signal = 0;
std::atomic<long long> deferred_at = 0;
std::atomic<bool> is_drawn = false;
std::atomic<bool> is_dying = false;

void die_of(int signal) {
  is_dying = true;
  if (is_drawn) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, reports::erase_display.data(), reports::erase_display.size());
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Programs such as `timeout` send one signal twice, so a quick second one does not count.
void on_signal(int signal) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1'000'000;
  long long first = 0;
  if (defers && deferred_at.compare_exchange_strong(first, milliseconds)) {
    deferred_signal = signal;
  } else if (!defers || milliseconds - first >= 1000) {
    die_of(signal);
  }
}

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
}

reports::Screen::Size terminal_size() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return {};
  return {size.ws_col, size.ws_row};
}

}  // namespace

reports::Screen error_screen() {
  if (!os::is_terminal(os::Stream::error)) return {os::write_error_stream, nullptr};
  catch_signals();
  const auto draw = [](std::string_view text) {
    is_drawn = true;
    if (!is_dying) os::write_error_stream(text);
    is_drawn = text != reports::erase_display;
  };
  return {draw, terminal_size};
}

void defer_interrupts() {
  defers = true;
  catch_signals();
}

bool is_interrupted() { return deferred_signal != 0; }

void pass_on_interrupt() {
  if (is_interrupted()) die_of(deferred_signal);
}

}  // namespace hopacsota::cli
