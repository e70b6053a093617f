#pragma once

#include <string>

#include "core/infer/type.h"

namespace hopacsota::core::infer {

// As Spiral writes them. An unknown is `_`, and what is too long or too deep to read ends in `...`.

std::string show(const Type* type);
std::string show(const Kind* kind);
std::string show(Constraints constraints);

}  // namespace hopacsota::core::infer
