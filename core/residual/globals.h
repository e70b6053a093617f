#pragma once

#include <string_view>
#include <vector>

namespace hopacsota::core::residual {

/// Whether a global is only part of a declaration: an indented or closing line, or text with an open bracket or quote.
bool is_fragment(std::string_view global);

/// Takes out each global that declares one name, if neither the code nor another global mentions that name.
/// Returns whether it took any.
bool drop_unused_globals(std::vector<std::string_view>& globals, std::string_view code);

}  // namespace hopacsota::core::residual
