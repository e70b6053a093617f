#pragma once

#include <string>
#include <string_view>

namespace hopacsota::sim {

/// A golden without what saving it did: a byte order mark, other line ends, blanks at the end of a line or of the file,
/// a lost last newline. Every byte of the built text must still be in the golden for the two to come out equal.
std::string as_built(std::string_view golden, std::string_view built);

}  // namespace hopacsota::sim
