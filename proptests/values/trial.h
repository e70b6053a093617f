#pragma once

#include <filesystem>
#include <optional>

#include "proptests/values/term.h"

namespace hopacsota::proptests::values {

/// Writes a package that `hopacsota build main.spi` turns into C.
void write_package(const Batch& batch, const std::filesystem::path& folder);

/// Builds the batch with the `hopacsota` at `program`, and runs its C as GCC and as Clang compile it, under ASan and
/// UBSan. Says what went wrong, if a step failed or a term's two values differ.
std::optional<std::string> fault_in(const Batch& batch, const std::string& program);

}  // namespace hopacsota::proptests::values
