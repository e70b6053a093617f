#include "driver/gate/threads.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "driver/workloads.h"
#include "os/files.h"

namespace hopacsota::driver {
namespace {

/// In a build's folder, or in an installation.
std::string find_runtime() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& place : {folder / "runtime", folder.parent_path() / "lib/hopacsota"}) {
    if (std::filesystem::exists(place / sim::runtime_file)) return place;
  }
  throw os::Error(fmt::format("{} is not in {}; it is built on x86-64 only", sim::runtime_file,
                              (folder.parent_path() / "lib/hopacsota").string()));
}

}  // namespace

ThreadsCheck::ThreadsCheck(ThreadsRequest request) : request_(std::move(request)) {
  request_.command.runtime_folder = find_runtime();
  request_.sweep.reproduce = [this](const std::string& schedule) { return command_for(schedule); };
  take_input();
  experiment_.emplace(request_.command, request_.standard);
}

void ThreadsCheck::take_input() {
  const std::string own = fmt::format("/proc/{}/fd/0", getpid());
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(own, ignored);
  if (std::filesystem::is_regular_file(status)) {
    request_.command.input = own;
    redirection_ = " < " + shell_word(std::filesystem::read_symlink(own, ignored).string());
  }
  if (!std::filesystem::is_fifo(status)) return;
  // A pipe can be read once only. One that a test runner merely leaves open would never end.
  constexpr int milliseconds = 250;
  pollfd pipe{STDIN_FILENO, POLLIN, 0};
  if (poll(&pipe, 1, milliseconds) <= 0) {
    warning_ =
        "warning: the standard input is a pipe with nothing in it yet, so the runs read nothing; give a file, or < "
        "/dev/null\n";
    return;
  }
  std::array<char, 1 << 16> bytes{};
  for (ssize_t count = 0; (count = read(STDIN_FILENO, bytes.data(), bytes.size())) > 0;)
    piped_input_.append({bytes.data(), static_cast<std::size_t>(count)});
  request_.command.input = piped_input_.path();
}

std::string ThreadsCheck::command_for(const std::string& schedule) const {
  const auto& [command, standard, sweep] = request_;
  std::string text = fmt::format("{} threads --schedule {}", own_command(), shell_word(schedule));
  if (command.cores != sim::ThreadedCommand{}.cores) text += fmt::format(" --cores {}", command.cores);
  if (command.patience_seconds != sim::ThreadedCommand{}.patience_seconds)
    text += fmt::format(" --timeout {}", command.patience_seconds);
  if (standard.most_steps) text += fmt::format(" --max-steps {}", *standard.most_steps);
  if (standard.exit_code) text += fmt::format(" --expect-exit {}", *standard.exit_code);
  if (!standard.compares_output) text += " --compare-exit-only";
  for (const std::string& file : command.compared_files) text += " --compare " + shell_word(file);
  return text + " -- " + shell_words(command.arguments) + redirection_;
}

sim::ThreadsResult ThreadsCheck::run(const std::function<void(const sim::Progress&)>& watch) const {
  sim::ThreadsResult result = sim::sweep_threads(experiment_.value(), request_.sweep, watch);
  result.gate.programs[0].entry = shell_words(request_.command.arguments);
  result.is_exit_code_given = request_.standard.exit_code.has_value();
  return result;
}

void ThreadsCheck::become() const { experiment_.value().become(request_.sweep.only.value()); }

}  // namespace hopacsota::driver
