#pragma once

#include <cstddef>
#include <filesystem>
#include <thread>

namespace hopacsota::os {

/// The cores' worth of time that this process's control groups allow, rounded up; `SIZE_MAX` if they set no quota.
/// `root` holds `proc` and `sys`.
std::size_t cpu_quota(const std::filesystem::path& root = "/");

/// By this process's affinity and that quota.
std::size_t usable_cores();

/// Has a new thread start on another core than the caller's, and leaves it free from there. Some kernels would queue it
/// behind its creator for milliseconds, which is all that a small build takes.
void start_elsewhere(std::thread& thread);

}  // namespace hopacsota::os
