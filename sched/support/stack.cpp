#include "sched/support/stack.h"

#include <exception>

#include "sched/support/fiber.h"

namespace hopacsota::sched {

void Stack::hop(void (*call)(void*), void* closure, std::size_t room) {
  struct Hop {
    void (*call)(void*);
    void* closure;
    std::exception_ptr exception;
  } hop{call, closure, nullptr};

  const Fiber::Handle segment = Fiber::start(
      [](void* pointer) {
        Hop& inside = *static_cast<Hop*>(pointer);
        try {
          inside.call(inside.closure);
        } catch (...) {
          inside.exception = std::current_exception();
        }
      },
      &hop, room);
  const std::uintptr_t outer_limit = std::exchange(limit_, segment->low_mark());
  segment->enter();
  limit_ = outer_limit;
  if (hop.exception) std::rethrow_exception(hop.exception);
}

}  // namespace hopacsota::sched
