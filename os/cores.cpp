#include "os/cores.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

namespace hopacsota::os {
namespace {

/// Control groups of version 2 keep both numbers in one file. No quota is spelled `max` there, and -1 in version 1.
std::size_t quota_of_group(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? (quota + period - 1) / period : SIZE_MAX;
}

}  // namespace

std::size_t cpu_quota(const std::filesystem::path& root) {
  std::size_t least = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // Each group above this one binds it too. A container sees its own at the top, whatever the path says.
    std::filesystem::path group = root / (controllers.empty() ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    least = std::min(least, quota_of_group(group));
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
      least = std::min(least, quota_of_group(group /= part));
    }
  }
  return least;
}

std::size_t usable_cores() {
  static const std::size_t quota = cpu_quota();
  std::array<cpu_set_t, 8> cores{};
  sched_getaffinity(0, sizeof cores, cores.data());
  return std::clamp<std::size_t>(CPU_COUNT_S(sizeof cores, cores.data()), 1, quota);
}

void start_elsewhere(std::thread& thread) {
  cpu_set_t all;
  if (sched_getaffinity(0, sizeof all, &all) != 0) return;
  cpu_set_t others = all;
  CPU_CLR(sched_getcpu(), &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) == 0)
    pthread_setaffinity_np(thread.native_handle(), sizeof all, &all);
}

}  // namespace hopacsota::os
