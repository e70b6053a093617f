#pragma once

#include <rapidcheck/Gen.h>

#include "proptests/spiral/program.h"

namespace hopacsota::proptests {

/// Programs of every dialect, for each backend and validation. One in five may hold errors and endless bodies.
rc::Gen<Program> any_program();

/// Programs for the C backend, with no errors put in.
rc::Gen<Program> runnable_program();

}  // namespace hopacsota::proptests
