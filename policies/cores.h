#pragma once

#include <cstddef>
#include <filesystem>

namespace hopacsota::policies {

/// The cores' worth of time that this process's control groups allow, rounded up; `SIZE_MAX` if they set no quota.
/// `root` holds `proc` and `sys`.
std::size_t cpu_quota(const std::filesystem::path& root = "/");

}  // namespace hopacsota::policies
