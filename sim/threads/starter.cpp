#include "sim/threads/starter.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <system_error>

#include "os/signals.h"

namespace hopacsota::sim {

Starter::Starter(const std::string& input)
    : service_(*static_cast<threads::Service*>(service_file_.map(sizeof(threads::Service)))) {
  service_.sweep = getpid();
  std::size_t stream = 0;
  for (const std::string& path : {input, output.path(), errors.path()}) {
    auto& text = service_.streams[stream++];
    path.copy(text.data(), text.size() - 1);
  }
}

void Starter::renew_files() {
  for (os::MemoryFile* file : {&block, &output, &errors}) file->renew();
}

os::Exit Starter::run(const std::function<os::Launch()>& launch, bool serves, const os::ProcessGroup& group,
                      const std::function<bool()>& is_stuck) {
  if (process_ && process_->ending()) process_.reset();
  if (!process_) service_.asked = service_.answered = 0;
  const std::uint32_t served = service_.asked++;
  if (!process_) process_.emplace(launch(), group);
  syscall(SYS_futex, &service_.asked, FUTEX_WAKE, 1);

  constexpr int milliseconds_between_looks = 10;
  std::optional<os::Exit> exit;
  while (service_.answered == served && !(exit = process_->ending(serves ? 0 : milliseconds_between_looks))) {
    if (os::is_interrupted() || is_stuck()) {
      // It may have left the group.
      if (const pid_t copy = service_.run; copy > 0) kill(copy, SIGKILL);
      group.end();
      process_->kill();
    }
    constexpr timespec between_looks{0, milliseconds_between_looks * 1'000'000L};
    if (serves) syscall(SYS_futex, &service_.answered, FUTEX_WAIT, served, &between_looks);
  }
  if (os::is_interrupted()) throw os::Interrupted{};
  if (exit) return *exit;
  if (service_.error != 0) throw os::Error("cannot start a run: " + std::generic_category().message(service_.error));
  return os::exit_of(service_.status);
}

}  // namespace hopacsota::sim
