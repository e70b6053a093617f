#pragma once

// Ctrl-C, SIGTERM and SIGHUP. A signal that the process was started to ignore stays ignored.

#include <string_view>

namespace hopacsota::os {

/// Thrown by a wait that a deferred signal has cut short. It is no `std::exception`, since nothing went wrong.
struct Interrupted {};

/// From now on, each ends the process at once, but calls `tidy` and removes the temporaries first.
/// `tidy` must be safe in a signal handler.
void catch_signals(void (*tidy)());

/// From now on the first of them only makes `is_interrupted` true. Another, a second or more later, ends the process.
void defer_signals();
bool is_interrupted();
/// 0 if there was none.
double seconds_since_signal();
/// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
void pass_on_signal();

/// Calls that `tidy` and removes the temporaries, for a process that is about to end. It is safe in a signal handler.
void tidy_up();

/// Ends the process as a signal would, but with a line on stderr and an exit code. It allocates nothing.
[[noreturn]] void exit_at_once(std::string_view line, int code);

}  // namespace hopacsota::os
