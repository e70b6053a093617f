#pragma once

#include <string>
#include <string_view>

namespace hopacsota::core {

/// Spiral counts, indexes and orders text by UTF-16 code unit. A slice can cut a surrogate pair, so a lone surrogate
/// takes three bytes in our UTF-8 and survives the round trip.
std::u16string to_utf16(std::string_view text);
std::string from_utf16(std::u16string_view units);

/// Negative, zero or positive, by UTF-16 code unit.
int compare_utf16(std::string_view left, std::string_view right);

}  // namespace hopacsota::core
