// The time is kept by a timer of the kernel that sends SIGABRT to the thread itself. So a core or a debugger shows
// where the work hung, and there is no second thread, whose clock `hopacsota threads` would wind forward.

#include "os/last_words.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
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

/// The time passes in ticks, of which a process that was suspended for long gets only one.
constexpr int ticks_allowed = 4;

thread_local LastWords* innermost_words = nullptr;
LastWords* all_words = nullptr;
bool has_spoken = false;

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

}  // namespace

LastWords::LastWords(Speech speech, double most_seconds, bool has_helpers)
    : speech_(std::move(speech)), has_helpers_(has_helpers) {
  [[maybe_unused]] static const bool is_installed = (install(), true);
  change([this] {
    outer_ = std::exchange(innermost_words, this);
    next_ = std::exchange(all_words, this);
  });
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGABRT;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  has_timer_ = !is_debugged() && timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  double whole = 0;
  const double part = std::modf(std::clamp(most_seconds / ticks_allowed, 1e-3, 1e9), &whole);
  const timespec tick = {static_cast<time_t>(whole), static_cast<long>(part * 1e9)};
  const itimerspec ticking = {tick, tick};
  if (has_timer_) timer_settime(timer_, 0, &ticking, nullptr);
}

LastWords::~LastWords() {
  if (has_timer_) timer_delete(timer_);
  const WordsLock lock;
  innermost_words = outer_;
  LastWords** link = &all_words;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

void LastWords::say(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void LastWords::change(const std::function<void()>& edit) {
  const WordsLock lock;
  edit();
}

void LastWords::install() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (FatalSignal& fatal : fatal_signals) sigaction(fatal.number, &action, &fatal.earlier);
  static const struct AtExit {
    ~AtExit() { speak("called exit"); }
  } at_exit;
  if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback([] { speak("failed a sanitizer"); });
}

void LastWords::on_signal(int signal, siginfo_t* information, void* /*context*/) {
  const bool is_tick = information->si_code == SI_TIMER;
  if (is_tick) {
    LastWords* words = innermost_words;
    if (words == nullptr || words != information->si_value.sival_ptr) return;
    if (++words->ticks_ < ticks_allowed || WordsLock::is_held_here) return;
  }
  const FatalSignal& fatal = *std::ranges::find(fatal_signals, signal, &FatalSignal::number);
  speak(is_tick ? "hung" : fatal.ending);
  sigaction(signal, &fatal.earlier, nullptr);
  if (is_tick) std::abort();
  // A real fault happens again on return.
  if (information->si_code <= 0) std::raise(signal);
}

void LastWords::speak(std::string_view ending) {
  const WordsLock lock;
  if (has_spoken) return;
  for (const LastWords* words = all_words; words != nullptr; words = words->next_) {
    if (innermost_words != nullptr ? words != innermost_words : !words->has_helpers_) continue;
    if (!std::exchange(has_spoken, true)) tidy_up();
    words->speech_(ending);
  }
}

}  // namespace hopacsota::os
