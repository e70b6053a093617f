// Sources of randomness. They are input, and no part of the schedule: each thread gets the same bytes in every run.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <span>
#include <string_view>

#include "threads/kernel.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {
namespace {

std::uint64_t stream_before_threads = 0;

std::uint64_t random_word() {
  return draw_from(own_thread != nullptr ? own_thread->random_stream : stream_before_threads);
}

void fill_at_random(void* bytes, std::size_t count) {
  for (unsigned char& byte : std::span(static_cast<unsigned char*>(bytes), count)) byte = random_word();
}

bool is_random_device(const char* path) {
  return path != nullptr && (std::string_view(path) == "/dev/urandom" || std::string_view(path) == "/dev/random");
}

/// A file of 256 KiB in the device's place.
int open_random_file() {
  const int file = memfd_create("random", MFD_CLOEXEC);
  std::array<std::uint64_t, 512> words{};
  for (long offset = 0; file >= 0 && offset < 256 << 10; offset += sizeof words) {
    for (std::uint64_t& word : words) word = random_word();
    system_call(SYS_pwrite64, file, word_of(words.data()), sizeof words, offset);
  }
  return file;
}

int open_path(const char* path, int flags, mode_t mode) {
  return is_random_device(path) ? open_random_file() : openat(AT_FDCWD, path, flags, mode);
}

std::FILE* open_stream(const char* path, const char* mode) {
  static std::FILE* (*known)(const char*, const char*) = nullptr;
  return is_random_device(path) ? fdopen(open_random_file(), mode) : original(known, "fopen")(path, mode);
}

}  // namespace

HOPACSOTA_INTERPOSE("getrandom", ssize_t, get_random, (void* bytes, std::size_t count)) {
  fill_at_random(bytes, count);
  return static_cast<ssize_t>(count);
}

HOPACSOTA_INTERPOSE("getentropy", int, get_entropy, (void* bytes, std::size_t count)) {
  fill_at_random(bytes, count);
  return 0;
}

HOPACSOTA_INTERPOSE("arc4random_buf", void, fill_buffer, (void* bytes, std::size_t count)) {
  fill_at_random(bytes, count);
}
HOPACSOTA_INTERPOSE("arc4random", std::uint32_t, random_number, ()) { return random_word(); }
HOPACSOTA_INTERPOSE("arc4random_uniform", std::uint32_t, random_below, (std::uint32_t bound)) {
  return bound == 0 ? 0 : random_word() % bound;
}

// `std::random_device` asks the processor.
HOPACSOTA_INTERPOSE("_ZNSt13random_device9_M_getvalEv", unsigned, device_value, ()) { return random_word(); }

HOPACSOTA_INTERPOSE("open", int, open_file, (const char* path, int flags, mode_t mode)) {
  return open_path(path, flags, mode);
}
HOPACSOTA_INTERPOSE("open64", int, open_large_file, (const char* path, int flags, mode_t mode)) {
  return open_path(path, flags, mode);
}
HOPACSOTA_INTERPOSE("fopen", std::FILE*, open_buffered, (const char* path, const char* mode)) {
  return open_stream(path, mode);
}
HOPACSOTA_INTERPOSE("fopen64", std::FILE*, open_large_buffered, (const char* path, const char* mode)) {
  return open_stream(path, mode);
}

}  // namespace hopacsota::threads
