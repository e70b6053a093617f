// A test that passes almost always. With the argument `fixed`, it is right.

#include <mutex>
#include <thread>

namespace {

std::mutex mutex;
int tickets_left = 1;

bool has_ticket() {
  const std::lock_guard lock(mutex);
  return tickets_left > 0;
}

void sell(bool is_fixed) {
  if (!has_ticket()) return;
  const std::lock_guard lock(mutex);
  if (!is_fixed || tickets_left > 0) --tickets_left;
}

}  // namespace

int main(int count, char** /*arguments*/) {
  std::thread first(sell, count > 1);
  std::thread second(sell, count > 1);
  first.join();
  second.join();
  return tickets_left == 0 ? 0 : 1;
}
