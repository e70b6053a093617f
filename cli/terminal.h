#pragma once

// The error stream as a live display, and Ctrl-C.

#include "reports/live/live_display.h"

namespace hopacsota::cli {

/// From now on, a signal that ends the process first erases what is drawn on this screen.
reports::Screen error_screen();

/// From now on Ctrl-C, or a request to terminate, only makes `is_interrupted` true. Another one, a second or more
/// later, ends the process.
void defer_interrupts();
bool is_interrupted();
/// Ends the process by the signal that was deferred, if one was, so that a shell's loop stops too.
void pass_on_interrupt();

}  // namespace hopacsota::cli
