#pragma once

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// Whether a program may shift a negative number left, which has a meaning in Spiral and none in ISO C. It knows only
/// that a literal is not negative, and follows that through variables and the arguments of methods.
bool may_shift_negative(Context& context, const Specialization& main);

}  // namespace hopacsota::core::codegen
