#pragma once

namespace hopacsota::threads {

/// If the sweep started this process to serve, it does so for ever, and only its copies return: one for each run.
/// Nothing of the program has run yet, not even the C library's constructors.
void serve_if_asked();

}  // namespace hopacsota::threads
