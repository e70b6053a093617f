#pragma once

// Hashes that hold from one process to the next, and across edits elsewhere in the program. They look only so deep: two
// keys that share one cost a hint at worst.

#include <cstdint>

#include "core/eval/program.h"

namespace hopacsota::core::eval {

std::uint64_t fingerprint_of_method(const Program& program, Words key);
std::uint64_t fingerprint_of_nominal(const Program& program, lowered::NominalId nominal);

}  // namespace hopacsota::core::eval
