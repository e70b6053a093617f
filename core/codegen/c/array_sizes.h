#pragma once

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// An array of this many elements of this type may take 4 GiB.
bool is_large_array(Context& context, Type element, Word length);

/// A length that is computed at run time may be large, by an estimate of each integer's size.
bool may_compute_large_length(Context& context, const Specialization& main);

}  // namespace hopacsota::core::codegen
