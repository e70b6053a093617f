#pragma once

#include <csignal>
#include <ctime>
#include <functional>
#include <string_view>

namespace hopacsota::os {

/// While it lives, the process does not die silently of this thread's work: by a fault, an abort, a sanitizer's report,
/// `exit` or `quick_exit`. It speaks first, and the death then takes its course, but an exit is at once and with 1.
/// Work gets no signal within its time. It is aborted if it lasts half as long again.
///
/// The first one installs handlers of the fatal signals for good, and later ones restore them if SIGABRT was reset.
/// They pass each signal on to the handler before.
class LastWords {
 public:
  /// Gets how the process ends, such as `crashed`. It must be safe in a signal handler, and write with `say`.
  using Speech = std::function<void(std::string_view ending)>;

  /// With `has_helpers`, it also speaks for a death on any thread that has no last words of its own.
  LastWords(Speech speech, double most_seconds, bool has_helpers);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

  /// To stderr.
  static void say(std::string_view text);
  /// Changes what a speech reads, while none is being made.
  static void change(const std::function<void()>& edit);

 private:
  void wind_timer(double seconds) const;
  /// Whether this tick of the timer is the last.
  bool has_hung(const siginfo_t& tick);

  static void install();
  static void await_exit();
  static void on_exit();
  static void on_signal(int signal, siginfo_t* information, void* context);
  /// Only the first call that finds words speaks. With `is_for_all`, a thread that has none finds all the others.
  static void speak(std::string_view ending, bool is_for_all = false);

  Speech speech_;
  double most_seconds_;
  bool has_helpers_;
  bool has_timer_ = false;
  timer_t timer_ = {};
  bool is_overdue_ = false;
  LastWords* outer_ = nullptr;
  LastWords* next_ = nullptr;
};

}  // namespace hopacsota::os
