#pragma once

#include <atomic>
#include <string>

namespace hopacsota::os {

/// A file or a folder that this process has made, and must not leave behind if it is ended while this lives.
class Temporary {
 public:
  explicit Temporary(const std::string& path);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

 private:
  std::atomic<const std::string*>* slot_ = nullptr;
};

/// Removes them all, for a process that is about to end. It allocates nothing, and a signal handler may call it.
void remove_temporaries();

}  // namespace hopacsota::os
