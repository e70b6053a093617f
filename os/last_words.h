#pragma once

#include <csignal>
#include <ctime>
#include <functional>
#include <string_view>

namespace hopacsota::os {

/// While it lives, the process does not die silently of this thread's work: by a fault, an abort, a sanitizer's report
/// or `exit`. It speaks first, and the death then takes its course. Work that outlasts its time is aborted.
///
/// The first one installs handlers of the fatal signals for good. They pass each signal on to the handler before.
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
  static void install();
  static void on_signal(int signal, siginfo_t* information, void* context);
  static void speak(std::string_view ending);

  Speech speech_;
  bool has_helpers_;
  bool has_timer_ = false;
  timer_t timer_ = {};
  int ticks_ = 0;
  LastWords* outer_ = nullptr;
  LastWords* next_ = nullptr;
};

}  // namespace hopacsota::os
