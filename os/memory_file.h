#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "os/error.h"

namespace hopacsota::os {

/// A file that lies on no disk, and is gone with this object or this process. Throws `Error`.
class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  /// By which this process and its children can open it.
  std::string path() const;
  void append(std::string_view text) const;
  /// Gives it a size, and maps it. Only once for each file.
  void* map(std::size_t bytes);
  /// Puts an empty file in its place, under the same path.
  void renew();
  /// Lets it outlast `become`.
  void keep_for_next_program() const;

 private:
  int descriptor_;
  void* memory_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace hopacsota::os
