#pragma once

#include <cstdint>

#include "threads/protocol.h"

namespace hopacsota::threads {

struct KnownSite {
  /// The address, and above it the hash of the callers.
  std::uint64_t key;
  Site site;
  /// A plain access here is a scheduling point.
  bool is_point;
  /// Made when a census first sees it run.
  SiteRecord* record;
};

/// The site of a return address.
KnownSite& site_at(const void* address, std::uint16_t callers);

/// The stack of the calling thread, without the runtime's own frames.
Frames capture_frames();

}  // namespace hopacsota::threads
