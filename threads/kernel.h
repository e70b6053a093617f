#pragma once

// What the runtime takes from the system, past its own traps and the program's heap.

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

#include "threads/protocol.h"

/// Declares a function that takes the place of `symbol`, whatever the system's headers say of that name.
#define HOPACSOTA_INTERPOSE(symbol, result, name, parameters)                            \
  [[gnu::visibility("default")]] result name parameters __asm__(symbol); /* NOLINT(*) */ \
  result name parameters

namespace hopacsota::threads {

/// A system call that the filter lets through. It gives the negated error number, and leaves `errno` alone.
long system_call(long number, long first = 0, long second = 0, long third = 0, long fourth = 0, long fifth = 0,
                 long sixth = 0);
/// The address by which the filter knows it.
std::uintptr_t system_call_address();

inline long word_of(const volatile void* address) { return reinterpret_cast<long>(address); }

/// Zeroed, and never given back.
void* allocate(std::size_t bytes);
template <class Item>
Item* allocate_array(std::size_t count) {
  return static_cast<Item*>(allocate(count * sizeof(Item)));  // NOLINT(bugprone-sizeof-expression)
}

/// The function that one of ours has taken the place of, in its newest version.
void* look_up_original(const char* name);
template <class Function>
Function* original(Function*& known, const char* name) {
  if (known == nullptr) known = reinterpret_cast<Function*>(look_up_original(name));
  return known;
}

/// Mapped on first use, since another library may be initialized before ours.
Block& block();

/// Ends the process at once.
[[noreturn]] void end_run(Ending ending);
/// The same, because it cannot be controlled. The reason is the two texts joined.
[[noreturn]] void refuse(const char* reason, const char* more = "");

/// SplitMix64's mixing, for a library that can include nothing of the engine's.
constexpr std::uint64_t scramble(std::uint64_t word) {
  word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31U);
}
/// The next of a stream of random words.
constexpr std::uint64_t draw_from(std::uint64_t& stream) { return scramble(stream += 0x9e3779b97f4a7c15U); }

}  // namespace hopacsota::threads
