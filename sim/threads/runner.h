#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/threads/starter.h"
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
  std::vector<std::string> environment_for(const os::MemoryFile& block, const std::string& service) const;
  Observation run_by(Starter& starter, RunOrder order) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  ThreadedCommand command_;
  /// All runs share it, since making it takes as long as they do. What they start lasts as long as it.
  os::ProcessGroup group_;
  std::vector<std::string> environment_;
  bool has_random_addresses_;
  mutable std::mutex idle_mutex_;
  mutable std::vector<std::unique_ptr<Starter>> idle_;
};

}  // namespace hopacsota::sim
