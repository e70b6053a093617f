// The program sees the number of cores that was asked for, and cannot move its threads off the one that they share.

#include <sched.h>
#include <unistd.h>

#include "threads/kernel.h"
#include "threads/scheduler.h"

namespace hopacsota::threads {
namespace {

int core_count() { return static_cast<int>(block().request.cores); }

int fill_with_cores(std::size_t size, cpu_set_t* cores) {
  CPU_ZERO_S(size, cores);
  for (int core = 0; core < core_count(); ++core) CPU_SET_S(core, size, cores);
  return 0;
}

}  // namespace

HOPACSOTA_INTERPOSE("get_nprocs", int, cores_online, ()) { return core_count(); }
HOPACSOTA_INTERPOSE("get_nprocs_conf", int, cores_configured, ()) { return core_count(); }

HOPACSOTA_INTERPOSE("sysconf", long, configuration, (int name)) {
  static long (*known)(int) = nullptr;
  return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? core_count() : original(known, "sysconf")(name);
}

HOPACSOTA_INTERPOSE("sched_getcpu", int, own_core, ()) {
  return own_thread != nullptr ? static_cast<int>(own_thread->index) % core_count() : 0;
}

HOPACSOTA_INTERPOSE("sched_getaffinity", int, cores_of_process,
                    (pid_t /*process*/, std::size_t size, cpu_set_t* cores)) {
  return fill_with_cores(size, cores);
}

HOPACSOTA_INTERPOSE("pthread_getaffinity_np", int, cores_of_thread,
                    (pthread_t /*thread*/, std::size_t size, cpu_set_t* cores)) {
  return fill_with_cores(size, cores);
}

HOPACSOTA_INTERPOSE("sched_setaffinity", int, move_process, ()) { return 0; }
HOPACSOTA_INTERPOSE("pthread_setaffinity_np", int, move_thread, ()) { return 0; }
HOPACSOTA_INTERPOSE("pthread_attr_setaffinity_np", int, move_new_thread, ()) { return 0; }

}  // namespace hopacsota::threads
