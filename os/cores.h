#pragma once

#include <cstddef>
#include <filesystem>

namespace hopacsota::os {

/// The cores' worth of time that this process's control groups allow, rounded up; `SIZE_MAX` if they set no quota.
/// `root` holds `proc` and `sys`.
std::size_t cpu_quota(const std::filesystem::path& root = "/");

/// By this process's affinity and that quota.
std::size_t usable_cores();

}  // namespace hopacsota::os
