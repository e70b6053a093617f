#include "sim/threads/runner.h"

#include <fmt/core.h>
#include <sys/personality.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>

#include "os/files.h"
#include "os/stopwatch.h"

namespace hopacsota::sim {
namespace {

using threads::Block;

/// For the programs that this thread starts. oneTBB seeds its stealing from addresses.
bool fix_addresses() {
  constexpr unsigned long query = 0xFFFFFFFF;
  return personality(personality(query) | ADDR_NO_RANDOMIZE) != -1;
}

Block& write_order(os::MemoryFile& file, RunOrder order) {
  auto& block = *static_cast<Block*>(file.map(sizeof(Block)));
  block.request = order.request;
  for (const threads::Site site : order.private_sites) block.private_sites.add(site);
  std::ranges::sort(order.departures, {}, [](const auto& each) { return std::pair(each.thread, each.step); });
  for (const threads::Departure& departure : order.departures) block.departures.add(departure);
  return block;
}

/// The program could have written anywhere in the block. Looking at a list makes its page, so only those in use are
/// read.
template <class Item, std::size_t Capacity>
std::vector<Item> items_of(const threads::List<Item, Capacity>& list, bool is_used) {
  return {list.begin(), list.begin() + (is_used ? std::min(list.size, Capacity) : 0)};
}

/// A thread that waits in the kernel, or spins where no step shows, keeps the turn for ever. Watching for that takes a
/// clock, so it only ever ends a sweep, and decides no schedule.
class Watchdog {
 public:
  Watchdog(const Block& block, double patience_seconds) : block_(block), patience_seconds_(patience_seconds) {}

  bool has_barked() {
    const double now = stopwatch_.seconds();
    if (now < next_look_) return false;
    next_look_ = now + 1;
    const std::uint64_t steps = block_.steps;
    const bool has_stepped = std::exchange(steps_, steps) != steps;
    const std::string ticks = processor_ticks();
    const bool has_computed = std::exchange(ticks_, ticks) != ticks || ticks.empty();
    stepless_looks_ = has_stepped ? 0 : stepless_looks_ + 1;
    idle_looks_ = has_stepped || has_computed ? 0 : idle_looks_ + 1;
    constexpr int most_idle_looks = 5;
    if (idle_looks_ >= most_idle_looks) {
      complaint_ =
          "a thread waits in the kernel, for a pipe, a socket, a signal or another process, and no other may run "
          "meanwhile";
    } else if (stepless_looks_ >= patience_seconds_) {
      complaint_ = fmt::format(
          "it ran for {} s with no step to schedule. If a thread spins, build it with -fsanitize=thread; if it only "
          "computes, raise --timeout",
          patience_seconds_);
    }
    return !complaint_.empty() || (!block_.summary.is_loaded && stepless_looks_ >= most_idle_looks);
  }

  const std::string& complaint() const { return complaint_; }

 private:
  /// The fields of `stat` that count the user's and the system's time.
  std::string processor_ticks() const {
    const std::string line = os::try_read_file(fmt::format("/proc/{}/stat", block_.process.load())).text;
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string user;
    std::string system;
    for (int field = 3; field <= 14; ++field) fields >> user;
    return fields >> system ? user + ' ' + system : "";
  }

  const Block& block_;
  double patience_seconds_;
  os::Stopwatch stopwatch_;
  double next_look_ = 1;
  std::uint64_t steps_ = 0;
  std::string ticks_;
  int stepless_looks_ = 0;
  int idle_looks_ = 0;
  std::string complaint_;
};

/// Tells a file that a run wrote from one that an earlier run left, without removing it.
class StaleMark {
 public:
  explicit StaleMark(const std::string& path) : path_(path), time_(std::filesystem::last_write_time(path, absent_)) {
    if (!absent_) std::filesystem::last_write_time(path, time_ - step_back, absent_);
  }

  std::optional<std::string> text_if_written() const {
    std::error_code error;
    const std::filesystem::file_time_type time = std::filesystem::last_write_time(path_, error);
    if (error) return std::nullopt;
    if (absent_ || time != time_ - step_back) return os::read_file(path_);
    std::filesystem::last_write_time(path_, time_, error);
    return std::nullopt;
  }

 private:
  static constexpr std::chrono::seconds step_back{10};

  std::string path_;
  std::error_code absent_;
  std::filesystem::file_time_type time_;
};

}  // namespace

Runner::Runner(ThreadedCommand command) : command_(std::move(command)), has_random_addresses_(!fix_addresses()) {
  if (command_.runtime_folder.find_first_of(":;$") != std::string::npos)
    throw os::Error(
        fmt::format("the loader cannot take {}, which has `:`, `;` or `$` in it; move it", command_.runtime_folder));
  const auto put_first = [](const char* variable, std::string_view item) {
    const char* others = std::getenv(variable);
    return others != nullptr && *others != '\0' ? fmt::format("{}={}:{}", variable, item, others)
                                                : fmt::format("{}={}", variable, item);
  };
  environment_ = {put_first("LD_PRELOAD", runtime_file), put_first("LD_LIBRARY_PATH", command_.runtime_folder),
                  // OpenMP spins where no step shows, for a thread that cannot run meanwhile.
                  "GOMP_SPINCOUNT=0", "KMP_BLOCKTIME=0"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    const auto is_same = [&](std::string_view ours) { return text.starts_with(ours.substr(0, ours.find('=') + 1)); };
    if (!text.starts_with(threads::block_variable) && std::ranges::none_of(environment_, is_same))
      environment_.emplace_back(text);
  }
}

/// The environment lies above the stack, so it is padded to a size that another shell's will have too.
std::vector<std::string> Runner::environment_for(const os::MemoryFile& block, const std::string& service) const {
  std::vector<std::string> environment = environment_;
  environment.push_back(fmt::format("{}={}", threads::block_variable, block.path()));
  if (!service.empty()) environment.push_back(fmt::format("{}={}", threads::service_variable, service));
  if (environment.size() % 2 != 0) environment.push_back(fmt::format("{}_EVEN=", threads::block_variable));
  constexpr std::size_t unit = 16 << 10;
  std::size_t size = 0;
  for (const std::string& variable : environment) size += variable.size() + 1 + sizeof(char*);
  environment.push_back(fmt::format("{}_PADDING={}", threads::block_variable, std::string(unit - size % unit, '.')));
  return environment;
}

void Runner::refuse(std::string_view reason) const {
  throw os::Error(fmt::format("cannot control {}: {}", command_.arguments[0], reason));
}

Observation Runner::run(RunOrder order) const {
  std::unique_lock lock(idle_mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<Starter>(command_.input));
  std::unique_ptr<Starter> starter = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  Observation seen = run_by(*starter, std::move(order));
  starter->renew_files();
  lock.lock();
  idle_.push_back(std::move(starter));
  return seen;
}

Observation Runner::run_by(Starter& starter, RunOrder order) const {
  const threads::Request request = order.request;
  const Block& block = write_order(starter.block, std::move(order));
  const std::vector<StaleMark> marks(command_.compared_files.begin(), command_.compared_files.end());
  Watchdog watchdog(block, command_.patience_seconds);
  const auto launch = [&]() -> os::Launch {
    fix_addresses();
    // Copies share their random addresses, which would hide that a schedule depends on them.
    return {.arguments = command_.arguments,
            .output = starter.output.path(),
            .errors = starter.errors.path(),
            .input = command_.input,
            .environment = environment_for(starter.block, has_random_addresses_ ? "" : starter.service_path())};
  };

  Observation seen;
  seen.exit = starter.run(launch, !has_random_addresses_, group_, [&] { return watchdog.has_barked(); });
  seen.summary = block.summary;
  seen.summary.refusal.back() = '\0';
  seen.steps = block.steps;
  if (!watchdog.complaint().empty()) refuse(watchdog.complaint());
  if (seen.summary.ending == threads::Ending::refused) refuse(seen.summary.refusal.data());
  seen.output = os::read_file(starter.output.path());
  seen.errors = os::read_file(starter.errors.path());
  if (!seen.summary.is_loaded) {
    refuse(fmt::format(
        "the runtime was not loaded into it, so it is linked statically, or setuid, or it did not start{}{}",
        seen.errors.empty() ? "" : ": ", seen.errors.substr(0, seen.errors.find('\n'))));
  }
  if (seen.exit.signal == SIGSYS)
    refuse("it waited for a thread with every signal blocked, by a system call of its own");
  for (const StaleMark& mark : marks) seen.files.push_back(mark.text_if_written());
  seen.sites = items_of(block.sites, request.takes_census);
  seen.modules = items_of(block.modules, request.is_detailed);
  seen.turns = items_of(block.turns, request.is_detailed);
  seen.departure_frames = items_of(block.departure_frames, request.is_detailed);
  seen.stragglers = items_of(block.stragglers, request.is_detailed);
  return seen;
}

void Runner::become(RunOrder order) const {
  os::MemoryFile block_file;
  order.request.is_alone = true;
  write_order(block_file, std::move(order));
  block_file.keep_for_next_program();
  fix_addresses();
  os::become(command_.arguments, environment_for(block_file, ""));
}

}  // namespace hopacsota::sim
