#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "os/memory_file.h"
#include "os/process.h"
#include "threads/protocol.h"

namespace hopacsota::sim {

inline constexpr std::string_view runtime_file = "hopacsota-threads.so";

struct ThreadedCommand {
  std::vector<std::string> arguments;
  /// Where `runtime_file` lies.
  std::string runtime_folder;
  /// The file that every run reads as its standard input.
  std::string input = "/dev/null";
  std::vector<std::string> compared_files = {};
  std::uint32_t cores = 4;
  /// How long one thread may compute between two steps.
  double patience_seconds = 60;
};

/// All that one run has left.
struct Observation {
  threads::Summary summary{};
  std::uint64_t steps = 0;
  os::Exit exit;
  std::string output;
  std::string errors;
  /// Each compared file, if the run wrote it.
  std::vector<std::optional<std::string>> files;

  std::vector<threads::SiteRecord> sites;
  std::vector<threads::Module> modules;
  std::vector<threads::Turn> turns;
  std::vector<threads::Frames> departure_frames;
  std::vector<threads::Straggler> stragglers;
};

struct RunOrder {
  threads::Request request{};
  std::span<const threads::Site> private_sites = {};
  std::vector<threads::Departure> departures = {};
};

/// Runs a command under the runtime. Any number of threads may use it, unless files are compared.
/// It throws `os::Error` for a command that cannot be started or controlled, and says why.
class Runner {
 public:
  explicit Runner(ThreadedCommand command);

  const ThreadedCommand& command() const { return command_; }
  /// Whether this system would not turn off the randomisation of addresses.
  bool has_random_addresses() const { return has_random_addresses_; }

  Observation run(RunOrder order) const;
  /// Replaces this process by the command, with its own streams.
  [[noreturn]] void become(RunOrder order) const;

 private:
  std::vector<std::string> environment_for(const os::MemoryFile& block) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  ThreadedCommand command_;
  os::ProcessGroup group_;
  std::vector<std::string> environment_;
  bool has_random_addresses_;
};

}  // namespace hopacsota::sim
