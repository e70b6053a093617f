#include "os/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "os/temporary.h"

namespace hopacsota::os {
namespace {

std::atomic<void (*)()> tidy_before_ending = nullptr;
std::atomic<bool> defers_signals = false;
std::atomic<int> first_signal = 0;
std::atomic<std::int64_t> first_signal_at = 0;
std::atomic<bool> is_ending = false;

std::int64_t monotonic_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

sigset_t ending_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

/// Returns to the first thread that calls it, and to no other.
void prepare_to_end() {
  const sigset_t signals = ending_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  while (is_ending.exchange(true)) pause();
  tidy_up();
}

void die_of(int signal) {
  prepare_to_end();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  // The first process of a container cannot be ended by a signal that it does not catch.
  _exit(128 + signal);
}

/// Programs such as `timeout` send one signal twice, so a quick second one does not count.
void on_signal(int signal) {
  if (std::int64_t none = 0; first_signal_at.compare_exchange_strong(none, monotonic_milliseconds())) {
    first_signal = signal;
  }
  if (!defers_signals || seconds_since_signal() >= 1) die_of(signal);
  // The same signal may have ended whoever reads our output.
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace

void catch_signals(void (*tidy)()) {
  tidy_before_ending = tidy;
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_mask = ending_signals();
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

void defer_signals() { defers_signals = true; }

bool is_interrupted() { return first_signal != 0; }

double seconds_since_signal() {
  const std::int64_t at = first_signal_at;
  return at == 0 ? 0 : static_cast<double>(monotonic_milliseconds() - at) / 1000;
}

void pass_on_signal() {
  if (is_interrupted()) die_of(first_signal);
}

void tidy_up() {
  if (const auto tidy = tidy_before_ending.load()) tidy();
  remove_temporaries();
}

void exit_at_once(std::string_view line, int code) {
  prepare_to_end();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), line.size());
  _exit(code);
}

}  // namespace hopacsota::os
