// ThreadSanitizer's interface, by which a program built with -fsanitize=thread shows its accesses. One thread runs at a
// time, so an atomic operation is a step and then a plain one, and memory is sequentially consistent.

#include <cxxabi.h>

#include <cstddef>
#include <utility>

#include "threads/kernel.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {

bool is_instrumented = false;

// The C library's own, under names that nothing takes the place of.
void* library_move(void* to, const void* from, std::size_t bytes, std::size_t room) __asm__("__memmove_chk");
void* library_fill(void* to, int byte, std::size_t bytes, std::size_t room) __asm__("__memset_chk");

namespace {

template <class Value, class Change>
Value change_atomically(Value* target, const void* caller, Change change) {
  step(Operation::atomic_write, target, caller, sizeof(Value));
  return std::exchange(*target, static_cast<Value>(change(*target)));
}

template <class Value>
bool exchange_if(Value* target, Value* expected, Value wanted, const void* caller) {
  const Value old = change_atomically(target, caller, [&](Value now) { return now == *expected ? wanted : now; });
  return std::exchange(*expected, old) == old;
}

/// The runtime's own copies come here too.
bool is_watched(const void* caller) {
  static dl_find_object runtime;
  if (!is_instrumented || controlled_thread() == nullptr) return false;
  if (runtime.dlfo_map_end == nullptr) _dl_find_object(&runtime, &runtime);
  return caller < runtime.dlfo_map_start || caller >= runtime.dlfo_map_end;
}

void* copy(void* to, const void* from, std::size_t bytes, const void* caller) {
  if (is_watched(caller)) {
    step(Operation::read, from, caller, bytes);
    // A site is of one operation.
    step(Operation::write, to, static_cast<const char*>(caller) - 1, bytes);
  }
  return library_move(to, from, bytes, SIZE_MAX);
}

void* fill(void* to, int byte, std::size_t bytes, const void* caller) {
  if (is_watched(caller)) step(Operation::write, to, caller, bytes);
  return library_fill(to, byte, bytes, SIZE_MAX);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOPACSOTA_HOOK(name, result, parameters) HOPACSOTA_INTERPOSE("__tsan_" #name, result, on_##name, parameters)
#define HOPACSOTA_CALLER __builtin_return_address(0)

#define HOPACSOTA_ACCESS(name, operation, bytes) \
  HOPACSOTA_HOOK(name, void, (const void* address)) { step(Operation::operation, address, HOPACSOTA_CALLER, bytes); }

#define HOPACSOTA_CHANGE(bits, Value, name, expression)                                                         \
  HOPACSOTA_HOOK(atomic##bits##_##name, Value, (Value * target, Value value)) {                                 \
    return change_atomically(target, HOPACSOTA_CALLER, [&]([[maybe_unused]] Value old) { return expression; }); \
  }

#define HOPACSOTA_WIDTH(bytes, bits, Value)                                                                       \
  HOPACSOTA_ACCESS(read##bytes, read, bytes)                                                                      \
  HOPACSOTA_ACCESS(write##bytes, write, bytes)                                                                    \
  HOPACSOTA_ACCESS(read_write##bytes, write, bytes)                                                               \
  HOPACSOTA_ACCESS(unaligned_read##bytes, read, bytes)                                                            \
  HOPACSOTA_ACCESS(unaligned_write##bytes, write, bytes)                                                          \
  HOPACSOTA_ACCESS(volatile_read##bytes, read, bytes)                                                             \
  HOPACSOTA_ACCESS(volatile_write##bytes, write, bytes)                                                           \
  HOPACSOTA_HOOK(atomic##bits##_load, Value, (const Value* source)) {                                             \
    step(Operation::atomic_read, source, HOPACSOTA_CALLER, bytes);                                                \
    return *source;                                                                                               \
  }                                                                                                               \
  HOPACSOTA_CHANGE(bits, Value, store, value)                                                                     \
  HOPACSOTA_CHANGE(bits, Value, exchange, value)                                                                  \
  HOPACSOTA_CHANGE(bits, Value, fetch_add, old + value)                                                           \
  HOPACSOTA_CHANGE(bits, Value, fetch_sub, old - value)                                                           \
  HOPACSOTA_CHANGE(bits, Value, fetch_and, (old & value))                                                         \
  HOPACSOTA_CHANGE(bits, Value, fetch_or, old | value)                                                            \
  HOPACSOTA_CHANGE(bits, Value, fetch_xor, old ^ value)                                                           \
  HOPACSOTA_CHANGE(bits, Value, fetch_nand, ~(old & value))                                                       \
  HOPACSOTA_HOOK(atomic##bits##_compare_exchange_strong, int, (Value * target, Value * expected, Value wanted)) { \
    return exchange_if(target, expected, wanted, HOPACSOTA_CALLER);                                               \
  }                                                                                                               \
  HOPACSOTA_HOOK(atomic##bits##_compare_exchange_weak, int, (Value * target, Value * expected, Value wanted)) {   \
    return exchange_if(target, expected, wanted, HOPACSOTA_CALLER);                                               \
  }                                                                                                               \
  HOPACSOTA_HOOK(atomic##bits##_compare_exchange_val, Value, (Value * target, Value expected, Value wanted)) {    \
    exchange_if(target, &expected, wanted, HOPACSOTA_CALLER);                                                     \
    return expected;                                                                                              \
  }

/// What only a race detector needs. Each gives a null pointer.
#define HOPACSOTA_IGNORE(name) \
  HOPACSOTA_INTERPOSE(#name, void*, name##_, ()) { return nullptr; }
// NOLINTEND(bugprone-macro-parentheses)

HOPACSOTA_WIDTH(1, 8, std::uint8_t)
HOPACSOTA_WIDTH(2, 16, std::uint16_t)
HOPACSOTA_WIDTH(4, 32, std::uint32_t)
HOPACSOTA_WIDTH(8, 64, std::uint64_t)
HOPACSOTA_WIDTH(16, 128, __uint128_t)
HOPACSOTA_ACCESS(vptr_read, read, 8)
HOPACSOTA_ACCESS(vptr_update, write, 8)

HOPACSOTA_HOOK(init, void, ()) { is_instrumented = true; }

HOPACSOTA_HOOK(read_range, void, (const void* address, std::size_t bytes)) {
  step(Operation::read, address, HOPACSOTA_CALLER, bytes);
}
HOPACSOTA_HOOK(write_range, void, (const void* address, std::size_t bytes)) {
  step(Operation::write, address, HOPACSOTA_CALLER, bytes);
}

// Clang calls these hooks, and GCC leaves the C library's functions for ThreadSanitizer to take over.
HOPACSOTA_HOOK(memcpy, void*, (void* to, const void* from, std::size_t bytes)) {
  return copy(to, from, bytes, HOPACSOTA_CALLER);
}
HOPACSOTA_HOOK(memmove, void*, (void* to, const void* from, std::size_t bytes)) {
  return copy(to, from, bytes, HOPACSOTA_CALLER);
}
HOPACSOTA_HOOK(memset, void*, (void* to, int byte, std::size_t bytes)) {
  return fill(to, byte, bytes, HOPACSOTA_CALLER);
}
HOPACSOTA_INTERPOSE("memcpy", void*, copy_bytes, (void* to, const void* from, std::size_t bytes)) {
  return copy(to, from, bytes, HOPACSOTA_CALLER);
}
HOPACSOTA_INTERPOSE("memmove", void*, move_bytes, (void* to, const void* from, std::size_t bytes)) {
  return copy(to, from, bytes, HOPACSOTA_CALLER);
}
HOPACSOTA_INTERPOSE("memset", void*, set_bytes, (void* to, int byte, std::size_t bytes)) {
  return fill(to, byte, bytes, HOPACSOTA_CALLER);
}

// ThreadSanitizer's library has it, and the shared C library does not.
HOPACSOTA_INTERPOSE("atexit", int, call_at_exit, (void (*function)(void*))) {
  return abi::__cxa_atexit(function, nullptr, nullptr);
}

// Only the part of an address within its page is the same in every run.
HOPACSOTA_HOOK(func_entry, void, (const void* caller)) {
  if (Thread* thread = own_thread) thread->callers[thread->depth++ % thread->callers.size()] = word_of(caller) & 0xFFF;
}
HOPACSOTA_HOOK(func_exit, void, ()) {
  if (Thread* thread = own_thread; thread != nullptr && thread->depth > 0) --thread->depth;
}

#include "threads/ignored.def"

}  // namespace hopacsota::threads
