#pragma once

// Invariants. Debug and sanitizer builds check them, and release builds only compile them.

#include <cstdio>
#include <cstdlib>

namespace hopacsota::sched {

#ifdef NDEBUG
inline constexpr bool checks_invariants = false;
#else
inline constexpr bool checks_invariants = true;
#endif

[[noreturn]] inline void invariant_broken(const char* file, int line, const char* condition, const char* rule) {
  std::fprintf(stderr, "%s:%d: broken invariant: %s (%s)\n", file, line, rule, condition);
  std::abort();
}

}  // namespace hopacsota::sched

#define HOPACSOTA_CHECK(condition, rule)                 \
  (!::hopacsota::sched::checks_invariants || (condition) \
       ? void()                                          \
       : ::hopacsota::sched::invariant_broken(__FILE__, __LINE__, #condition, rule))
