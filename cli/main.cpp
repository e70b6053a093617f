#include <csignal>

#include "cli/commands.h"

int main(int count, char** arguments) {
  // A file size limit then fails the write, as a full disk does, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(hopacsota::cli::run_command_line(count, arguments));
}
