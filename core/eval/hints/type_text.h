#pragma once

// A type as hexadecimal words, each part after its head, that another build of the program can read.

#include <string>
#include <string_view>

#include "core/eval/program.h"

namespace hopacsota::core::eval {

/// Empty for a type that is long, or that holds what only evaluation can make, such as the cases of a union.
std::string write_type(const Program& program, Type type);

/// None, unless the text is that of a type that this program has.
Type read_type(const Program& program, std::string_view text);

}  // namespace hopacsota::core::eval
