#pragma once

#include <string>
#include "driver/settings.h"

namespace hopacsota::driver {

/// It is there, and is a source, package or settings file.
bool is_build_input(const std::string& path);

/// Throws if an output could not be written, so that long work is not done in vain, or if it would replace a file of
/// the kinds that a build reads. Empty and `-` pass.
void require_safe_output(const std::string& path);

/// The options for one build to `output`, whose extension chooses the backend unless a setting does.
/// Throws `UsageError` if the two disagree.
core::BuildOptions options_for_output(const Settings& settings, const std::string& entry, const std::string& output);

std::string default_output(const core::BuildOptions& options);

}  // namespace hopacsota::driver
