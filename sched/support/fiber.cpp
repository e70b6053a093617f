// A fiber is a loop at the bottom of its segment that makes one call after another, so reusing one costs two jumps,
// and the sanitizers' shadow stacks stay balanced.

#include "sched/support/fiber.h"

#include <cxxabi.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#if defined(__has_feature)
#define HOPACSOTA_HAS_FEATURE(feature) __has_feature(feature)
#else
#define HOPACSOTA_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || HOPACSOTA_HAS_FEATURE(address_sanitizer)
#define HOPACSOTA_ASAN
#include <sanitizer/asan_interface.h>
#endif
#if defined(__SANITIZE_THREAD__) || HOPACSOTA_HAS_FEATURE(thread_sanitizer)
#define HOPACSOTA_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace hopacsota::sched {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t smallest_segment_bytes = std::size_t{256} << 10U;
/// A multiple of every page size in use.
constexpr std::size_t guard_bytes = std::size_t{64} << 10U;
/// What may be used between two tests of `Stack::is_low`.
constexpr std::size_t reserve_bytes = std::size_t{96} << 10U;

/// Each class but 0 adds a power of two to the smallest segment. Only the pages that are touched take memory.
constexpr unsigned size_classes = 40;
constexpr std::size_t room_in(unsigned size_class) { return size_class == 0 ? 0 : std::size_t{1} << size_class; }
constexpr std::size_t segment_bytes(unsigned size_class) { return smallest_segment_bytes + room_in(size_class); }

/// A guard splits a mapping in two, and Linux gives a process about 65,000. Segments past this count borrow one while
/// they run, which costs a system call at each switch.
constexpr std::size_t most_guarded_segments = 16'384;
std::atomic<std::size_t> guarded_segments = 0;
std::atomic<bool> has_any_borrower = false;
/// Code that grows its stack by segments cannot overflow one, and never switches in a handler. It pays for neither.
std::atomic<bool> has_any_watched = false;

bool set_guard(std::byte* segment, bool is_on) {
  return mprotect(segment - guard_bytes, guard_bytes, is_on ? PROT_NONE : PROT_READ | PROT_WRITE) == 0;
}

/// Moves this thread's guard to a segment, or to none, and returns the one that had it.
[[gnu::noinline]] std::byte* lend_guard(std::byte* segment) {
  static thread_local std::byte* borrower = nullptr;
  asm volatile("");
  if ((borrower != nullptr && !set_guard(borrower, false)) || (segment != nullptr && !set_guard(segment, true))) {
    // Halfway through a switch there is no stack to throw on.
    std::perror("hopacsota: cannot guard a stack (see vm.max_map_count)");
    std::abort();
  }
  return std::exchange(borrower, segment);
}

/// The exceptions that a thread is handling and throwing, as the Itanium C++ ABI lays them out.
struct Exceptions {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

/// They belong to a stack, so that a body can call the engine in a `catch` block.
[[gnu::noinline]] Exceptions exchange_exceptions(Exceptions next) {
  asm volatile("");
  return std::exchange(*reinterpret_cast<Exceptions*>(abi::__cxa_get_globals()), next);
}

void finish_switch([[maybe_unused]] void* fake_stack, [[maybe_unused]] const void*& bottom,
                   [[maybe_unused]] std::size_t& size) {
#ifdef HOPACSOTA_ASAN
  __sanitizer_finish_switch_fiber(fake_stack, &bottom, &size);
#endif
}

}  // namespace

/// Free segments. Like the allocator's caches it is per thread, and nothing that a build can observe.
class Fiber::Pool {
 public:
  /// Never inlined, since a caller may have moved to another thread since it last asked.
  [[gnu::noinline]] static Pool& of_this_thread() {
    static thread_local Pool pool;
    asm volatile("");
    return pool;
  }

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (unsigned size_class = 0; size_class < size_classes; ++size_class) {
      while (free_[size_class].size > 0) unmap(take(size_class));
    }
  }

  Fiber* take(unsigned size_class) {
    List& list = free_[size_class];
    if (list.size == 0) return map(size_class);
    --list.size;
    return std::exchange(list.first, list.first->next_free_);
  }

  void give(Fiber* fiber) {
    constexpr std::size_t most_kept = 256;
    List& list = free_[fiber->size_class_];
    if (list.size == most_kept) return unmap(fiber);
    ++list.size;
    fiber->next_free_ = std::exchange(list.first, fiber);
  }

 private:
  struct List {
    Fiber* first = nullptr;
    std::size_t size = 0;
  };

  static Fiber* map(unsigned size_class) {
    const std::size_t mapping_bytes = guard_bytes + segment_bytes(size_class);
    void* mapping = mmap(nullptr, mapping_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr): the system's macro
    std::byte* segment = static_cast<std::byte*>(mapping) + guard_bytes;
    const bool has_guard = guarded_segments < most_guarded_segments && set_guard(segment, true);
    if (has_guard) {
      ++guarded_segments;
    } else {
      has_any_borrower = true;
    }
    if (size_class != 0) has_any_watched = true;
    // A large segment must not be backed by huge pages, nor must the one mapping that unguarded neighbours join into.
    if (size_class != 0 || !has_guard) madvise(mapping, mapping_bytes, MADV_NOHUGEPAGE);
    return new Fiber(segment, size_class, has_guard);
  }

  static void unmap(Fiber* fiber) {
#ifdef HOPACSOTA_ASAN
    __asan_unpoison_memory_region(fiber->segment_ + room_in(fiber->size_class_), smallest_segment_bytes);
#endif
#ifdef HOPACSOTA_TSAN
    __tsan_destroy_fiber(fiber->inside_.thread_sanitizer_fiber);
#endif
    munmap(fiber->segment_ - guard_bytes, guard_bytes + segment_bytes(fiber->size_class_));
    if (fiber->has_guard_) --guarded_segments;
    delete fiber;
  }

  std::array<List, size_classes> free_;
};

Fiber::Fiber(std::byte* segment, unsigned size_class, bool has_guard)
    : segment_(segment),
      size_class_(size_class),
      has_guard_(has_guard),
      watched_{segment - guard_bytes, segment, size_class == 0 ? reserve_bytes : room_in(size_class)},
      inside_{nullptr, segment, segment_bytes(size_class), nullptr, has_guard ? nullptr : segment, &watched_} {
  const std::size_t bytes = inside_.stack_size;
  inside_.registers = context::make_fcontext(segment + bytes, bytes, [](context::transfer_t transfer) {
    Fiber& fiber = *static_cast<Fiber*>(transfer.data);
    fiber.outside_.registers = transfer.fctx;
    finish_switch(nullptr, fiber.outside_.stack_bottom, fiber.outside_.stack_size);
    for (;;) {
      fiber.call_(fiber.closure_);
      fiber.suspend();
    }
  });
#ifdef HOPACSOTA_TSAN
  inside_.thread_sanitizer_fiber = __tsan_create_fiber(0);
#endif
}

Fiber::Handle Fiber::start(void (*call)(void*), void* closure, std::size_t room) {
  if (room > room_in(size_classes - 1)) throw std::bad_alloc();
  Handle fiber(Pool::of_this_thread().take(room == 0 ? 0 : std::bit_width(room - 1)));
  fiber->call_ = call;
  fiber->closure_ = closure;
  return fiber;
}

void Fiber::Release::operator()(Fiber* fiber) const { Pool::of_this_thread().give(fiber); }

void Fiber::jump(Continuation& there, Continuation& here) {
  if (has_any_borrower.load(std::memory_order_relaxed)) [[unlikely]] {
    here.borrower = lend_guard(there.borrower);
  }
  Exceptions own;
  if (has_any_watched.load(std::memory_order_relaxed)) {
    here.watched = watch_for_overflow(there.watched);
    own = exchange_exceptions({});
  }
  void* fake_stack = nullptr;
  void* const registers = there.registers;
#ifdef HOPACSOTA_ASAN
  __sanitizer_start_switch_fiber(&fake_stack, there.stack_bottom, there.stack_size);
#endif
#ifdef HOPACSOTA_TSAN
  here.thread_sanitizer_fiber = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(there.thread_sanitizer_fiber, 0);
#endif
  there.registers = context::jump_fcontext(registers, this).fctx;
  finish_switch(fake_stack, there.stack_bottom, there.stack_size);
  if (own.caught != nullptr || own.uncaught != 0) exchange_exceptions(own);
}

void Fiber::enter() { jump(inside_, outside_); }

void Fiber::suspend() { jump(outside_, inside_); }

std::uintptr_t Fiber::low_mark() const { return reinterpret_cast<std::uintptr_t>(segment_) + reserve_bytes; }

}  // namespace hopacsota::sched
