#pragma once

#include <vector>

#include "core/eval/residual.h"

namespace hopacsota::core::codegen {

/// The fields of a C struct, widest first.
std::vector<eval::Atom> in_field_order(eval::Atoms fields);

}  // namespace hopacsota::core::codegen
