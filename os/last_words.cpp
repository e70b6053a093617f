// The time is kept by a timer of the kernel that sends SIGABRT to the thread itself. So a core or a debugger shows
// where the work hung, and there is no second thread, whose clock `hopacsota threads` would wind forward.

#include "os/last_words.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <utility>

#include "os/files.h"
#include "os/signals.h"

extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace hopacsota::os {
namespace {

struct FatalSignal {
  int number;
  std::string_view ending;
  struct sigaction earlier = {};
};
std::array<FatalSignal, 5> fatal_signals = {{{SIGSEGV, "crashed (SIGSEGV)"},
                                             {SIGBUS, "crashed (SIGBUS)"},
                                             {SIGFPE, "crashed (SIGFPE)"},
                                             {SIGILL, "crashed (SIGILL)"},
                                             {SIGABRT, "aborted"}}};

thread_local LastWords* innermost_words = nullptr;
LastWords* all_words = nullptr;
bool is_installed = false;
bool has_spoken = false;
/// 0 while there are no words. A child that the work forks may exit as it likes, and may never get the lock.
std::atomic<pid_t> working_process = 0;

/// Guards those and all that speeches read. A signal handler can take it, even on the thread that holds it.
class WordsLock {
 public:
  WordsLock() : was_held_(is_held_here.exchange(true)) {
    while (!was_held_ && is_held.exchange(true)) std::this_thread::yield();
  }
  WordsLock(const WordsLock&) = delete;
  WordsLock& operator=(const WordsLock&) = delete;
  ~WordsLock() {
    if (was_held_) return;
    is_held = false;
    is_held_here = false;
  }

  static inline std::atomic<bool> is_held = false;
  static inline thread_local std::atomic<bool> is_held_here = false;

 private:
  bool was_held_;
};

/// Whoever sits at a breakpoint has not hung.
bool is_debugged() {
  static const bool is_traced = [] {
    const std::string status = try_read_file("/proc/self/status").text;
    return status.find("TracerPid:") != std::string::npos && status.find("TracerPid:\t0\n") == std::string::npos;
  }();
  return is_traced;
}

timespec span_of(double seconds) {
  double whole = 0;
  const double part = std::modf(std::clamp(seconds, 1e-3, 1e9), &whole);
  return {static_cast<time_t>(whole), static_cast<long>(part * 1e9)};
}

}  // namespace

LastWords::LastWords(Speech speech, double most_seconds, bool has_helpers)
    : speech_(std::move(speech)), most_seconds_(most_seconds), has_helpers_(has_helpers) {
  change([this] {
    install();
    working_process = getpid();
    outer_ = std::exchange(innermost_words, this);
    next_ = std::exchange(all_words, this);
  });
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGABRT;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  has_timer_ = !is_debugged() && timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  if (has_timer_) wind_timer(most_seconds);
}

LastWords::~LastWords() {
  if (has_timer_) timer_delete(timer_);
  const WordsLock lock;
  innermost_words = outer_;
  LastWords** link = &all_words;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  if (all_words == nullptr) working_process = 0;
}

void LastWords::say(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void LastWords::change(const std::function<void()>& edit) {
  const WordsLock lock;
  edit();
}

void LastWords::wind_timer(double seconds) const {
  const itimerspec ticking = {span_of(most_seconds_ / 2), span_of(seconds)};
  timer_settime(timer_, 0, &ticking, nullptr);
}

// The clock runs on while the process is suspended, so the first tick proves nothing, and nor does one that comes late.
bool LastWords::has_hung(const siginfo_t& tick) {
  const bool is_late = tick.si_overrun > 0;
  if (is_overdue_ && !is_late) return !WordsLock::is_held_here;
  is_overdue_ = !is_late;
  wind_timer(is_late ? most_seconds_ : most_seconds_ / 2);
  return false;
}

void LastWords::install() {
  const auto is_reset = [](int signal) {
    struct sigaction present = {};
    sigaction(signal, nullptr, &present);
    return present.sa_handler == SIG_DFL || present.sa_handler == SIG_IGN;
  };
  // Each build comes here, so it asks only about the signal that the timer sends.
  if (has_spoken || (is_installed && !is_reset(SIGABRT))) return;
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (FatalSignal& fatal : fatal_signals) {
    // A later handler stays, since it may pass the signal on to this one.
    if (!is_installed || is_reset(fatal.number)) sigaction(fatal.number, &action, &fatal.earlier);
  }
  if (std::exchange(is_installed, true)) return;
  // Each thread that exits uses one up before it can add another, and one that found none would succeed.
  constexpr int exits_at_once = 32;
  for (int count = 0; count < exits_at_once; ++count) await_exit();
  if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback([] { speak("failed a sanitizer"); });
}

void LastWords::await_exit() {
  std::atexit(on_exit);
  std::at_quick_exit(on_exit);
}

void LastWords::on_exit() {
  if (working_process != getpid()) return;
  await_exit();
  speak("called exit");
  speak("called exit", true);
  std::cout.flush();
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

void LastWords::on_signal(int signal, siginfo_t* information, void* /*context*/) {
  const bool is_tick = information->si_code == SI_TIMER;
  if (is_tick) {
    LastWords* words = innermost_words;
    if (words == nullptr || words != information->si_value.sival_ptr || !words->has_hung(*information)) return;
  }
  const FatalSignal& fatal = *std::ranges::find(fatal_signals, signal, &FatalSignal::number);
  speak(is_tick ? "hung" : fatal.ending);
  sigaction(signal, &fatal.earlier, nullptr);
  if (is_tick) std::abort();
  // A real fault happens again on return.
  if (information->si_code <= 0) std::raise(signal);
}

void LastWords::speak(std::string_view ending, bool is_for_all) {
  const WordsLock lock;
  if (has_spoken) return;
  for (const LastWords* words = all_words; words != nullptr; words = words->next_) {
    if (innermost_words != nullptr ? words != innermost_words : !words->has_helpers_ && !is_for_all) continue;
    if (!std::exchange(has_spoken, true)) tidy_up();
    words->speech_(ending);
  }
}

}  // namespace hopacsota::os
