#pragma once

// The error stream as a live display, and Ctrl-C.

#include "reports/live/live_display.h"

namespace hopacsota::cli {

reports::Screen error_screen();
/// Erases what is drawn on that screen, for good. A signal handler may call it.
void erase_error_screen();

/// For a command that has results to save. From now on a signal only makes `is_interrupted` true, and a moment later
/// the builds that still run throw `sched::Interrupted`. `main` then ends the process by that signal.
void defer_interrupts();
bool is_interrupted();

}  // namespace hopacsota::cli
