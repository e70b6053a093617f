#include "os/memory_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace hopacsota::os {
namespace {

[[noreturn]] void lack_memory_file() {
  throw Error("cannot make a file in memory: " + std::generic_category().message(errno));
}

}  // namespace

MemoryFile::MemoryFile() : descriptor_(memfd_create("hopacsota", MFD_CLOEXEC)) {
  if (descriptor_ < 0) lack_memory_file();
}

MemoryFile::~MemoryFile() {
  if (memory_ != nullptr) munmap(memory_, size_);
  close(descriptor_);
}

std::string MemoryFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_); }

void MemoryFile::append(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = write(descriptor_, text.data(), text.size());
    if (count < 0) lack_memory_file();
    text.remove_prefix(count);
  }
}

void* MemoryFile::map(std::size_t bytes) {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) lack_memory_file();
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) lack_memory_file();
  size_ = bytes;
  return memory_ = memory;
}

void MemoryFile::renew() {
  MemoryFile fresh;
  if (dup3(fresh.descriptor_, descriptor_, O_CLOEXEC) < 0) lack_memory_file();
  std::swap(memory_, fresh.memory_);
  std::swap(size_, fresh.size_);
}

void MemoryFile::keep_for_next_program() const { fcntl(descriptor_, F_SETFD, 0); }

}  // namespace hopacsota::os
