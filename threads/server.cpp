#include "threads/server.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "threads/kernel.h"

namespace hopacsota::threads {
namespace {

void take_streams(const Service& service) {
  for (int stream = 0; stream < 3; ++stream) {
    const int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_APPEND;
    const long file = system_call(SYS_open, word_of(service.streams[stream].data()), flags);
    system_call(SYS_dup2, file, stream);
    system_call(SYS_close, file);
  }
}

/// Returns only in a copy.
void serve(Service& service) {
  for (std::uint32_t served = 0;;) {
    while (service.asked == served) system_call(SYS_futex, word_of(&service.asked), FUTEX_WAIT, served);
    // The first run has the streams of the process, with whatever the loader has said.
    const pid_t run = _Fork();
    if (run == 0) return served == 0 ? void() : take_streams(service);
    service.error = run < 0 ? errno : 0;
    service.run = run;
    while (run > 0 && system_call(SYS_wait4, run, word_of(&service.status)) == -EINTR) continue;
    service.run = 0;
    service.answered = ++served;
    system_call(SYS_futex, word_of(&service.answered), FUTEX_WAKE, 1);
  }
}

}  // namespace

void serve_if_asked() {
  const char* path = std::getenv(service_variable);
  const long file = path == nullptr ? -1 : system_call(SYS_open, word_of(path), O_RDWR);
  if (file < 0) return;
  const long address = system_call(SYS_mmap, 0, sizeof(Service), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  system_call(SYS_close, file);
  if (address < 0) return;
  Service& service = *reinterpret_cast<Service*>(address);  // NOLINT(performance-no-int-to-ptr)
  // What a run starts inherits the variable.
  if (service.sweep == system_call(SYS_getppid)) serve(service);
  system_call(SYS_munmap, address, sizeof(Service));
}

}  // namespace hopacsota::threads
