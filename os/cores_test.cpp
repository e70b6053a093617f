#include "os/cores.h"

#include <gtest/gtest.h>

#include <map>

#include "os/scratch_folder.h"

namespace hopacsota::os {
namespace {

std::size_t quota_with(const std::string& membership, const std::map<std::string, std::string>& groups) {
  const os::ScratchFolder root;
  std::filesystem::create_directories(root.path() / "proc/self");
  root.write("proc/self/cgroup", membership);
  for (const auto& [file, text] : groups) {
    std::filesystem::create_directories((root.path() / "sys/fs/cgroup" / file).parent_path());
    root.write("sys/fs/cgroup/" + file, text);
  }
  return cpu_quota(root.path());
}

TEST(CpuQuota, IsRoundedUp) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "1000 100000\n"}}), 1);
}

TEST(CpuQuota, IsTheLeastOfTheGroupAndThoseAboveIt) {
  EXPECT_EQ(quota_with("0::/jobs/one\n", {{"jobs/cpu.max", "300000 100000\n"},
                                          {"jobs/one/cpu.max", "max 100000\n"},
                                          {"jobs/other/cpu.max", "100000 100000\n"}}),
            3);
}

TEST(CpuQuota, IsReadFromVersionOneInAContainer) {
  EXPECT_EQ(quota_with("5:cpuset:/\n4:cpu,cpuacct:/docker/12ab\n",
                       {{"cpu/cpu.cfs_quota_us", "400000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            4);
}

TEST(CpuQuota, MayBeAbsent) {
  EXPECT_EQ(quota_with("", {}), SIZE_MAX);
  EXPECT_EQ(quota_with("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            SIZE_MAX);
}

}  // namespace
}  // namespace hopacsota::os
