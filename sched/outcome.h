#pragma once

#include <string>

namespace hopacsota::sched {

/// Everything that a build shows. The gate compares all of it, byte for byte.
struct Outcome {
  /// `ok`, or the workload's word for what went wrong.
  std::string status = "ok";
  std::string output;
  std::string prints;
  std::string diagnostics;

  bool operator==(const Outcome&) const = default;
};

}  // namespace hopacsota::sched
