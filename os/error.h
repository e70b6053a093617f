#pragma once

#include <stdexcept>

namespace hopacsota::os {

/// The machine refused: a file cannot be read or written, or a program cannot be started. The message names it.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace hopacsota::os
