#pragma once

#include <vector>

#include "core/residual/residual.h"

namespace hopacsota::core::codegen {

/// The fields of a C struct, widest first.
std::vector<residual::Atom> in_field_order(residual::Atoms fields);

}  // namespace hopacsota::core::codegen
