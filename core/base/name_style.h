#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hopacsota::core {

/// `BigCat` is `BigCat` in the style `exact`, `bigcat` in `lower`, `b` in `initial`, `big_cat` in `snake` and `big-cat`
/// in `kebab`. Gives nothing for any other style.
std::optional<std::string> in_style(std::string_view name, std::string_view style);

}  // namespace hopacsota::core
