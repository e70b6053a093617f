#include "sched/support/stack.h"

#include <exception>

#include "sched/support/fiber.h"

namespace hopacsota::sched {

void Stack::hop(void (*call)(void*), void* closure, std::size_t room) {
  std::exception_ptr exception;
  auto guarded = [&] {
    try {
      call(closure);
    } catch (...) {
      exception = std::current_exception();
    }
  };
  const Fiber::Handle segment =
      Fiber::start([](void* own) { (*static_cast<decltype(guarded)*>(own))(); }, &guarded, room);
  const std::uintptr_t outer_limit = std::exchange(limit_, segment->low_mark());
  segment->enter();
  limit_ = outer_limit;
  if (exception) std::rethrow_exception(exception);
}

}  // namespace hopacsota::sched
