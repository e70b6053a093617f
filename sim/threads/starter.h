#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/memory_file.h"
#include "os/process.h"
#include "threads/protocol.h"

namespace hopacsota::sim {

/// Starts one run of a command after another. Loading takes most of a small program's time, so one process is loaded
/// and stopped before its first constructor, and each run is a copy of that. A program that the runtime is not in just
/// runs, and is loaded again for the next run.
class Starter {
 public:
  /// Each run has new files under the same paths, so nothing that an earlier one left running can write to them.
  os::MemoryFile block;
  os::MemoryFile output;
  os::MemoryFile errors;

  explicit Starter(const std::string& input);

  /// For `threads::service_variable`.
  std::string service_path() const { return service_file_.path(); }
  void renew_files();
  /// `launch` is asked only if the program has to be loaded, and `serves` says whether it names the service. Throws as
  /// `os::run_process` does.
  os::Exit run(const std::function<os::Launch()>& launch, bool serves, const os::ProcessGroup& group,
               const std::function<bool()>& is_stuck);

 private:
  os::MemoryFile service_file_;
  threads::Service& service_;
  std::optional<os::Process> process_;
};

}  // namespace hopacsota::sim
