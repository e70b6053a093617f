#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace hopacsota::sched {

/// A call stack that grows by segments, so that no recursion depends on the physical stack.
/// Every recursive walk over user input goes through `deeper`, or tests `is_low` and calls `on_new_segment`.
class Stack {
 public:
  /// A stack that knows nothing of the thread it is on, so its first `deeper` moves to a segment.
  Stack() = default;
  /// A stack that is low below this address.
  explicit Stack(std::uintptr_t limit) : limit_(limit) {}

  bool is_low() const { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < limit_; }

  template <class Function>
  auto deeper(Function&& function) {
    if (is_low()) [[unlikely]] {
      return on_new_segment(function);
    }
    return function();
  }

  /// Calls the function where it may use this many bytes before the stack is low.
  template <class Function>
  void with_room(std::size_t bytes, Function&& function) {
    if (is_low() || reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - limit_ < bytes) [[unlikely]] {
      return on_new_segment(function, bytes);
    }
    function();
  }

  /// Calls the function on a fresh segment. Exceptions pass through.
  template <class Function>
  [[gnu::noinline]] auto on_new_segment(Function&& function, std::size_t room = 0) {
    using Result = decltype(function());
    if constexpr (std::is_void_v<Result>) {
      auto call = [&] { function(); };
      hop([](void* closure) { (*static_cast<decltype(call)*>(closure))(); }, &call, room);
    } else {
      std::optional<Result> result;
      on_new_segment([&] { result.emplace(function()); }, room);
      return Result(std::move(*result));  // NOLINT(bugprone-unchecked-optional-access): set, or an exception passed
    }
  }

 private:
  void hop(void (*call)(void*), void* closure, std::size_t room);

  std::uintptr_t limit_ = UINTPTR_MAX;
};

}  // namespace hopacsota::sched
