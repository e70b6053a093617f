#include "threads/kernel.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "threads/server.h"

// The one instruction that the filter exempts.
asm(R"(
  .pushsection .text
  .hidden hopacsota_system_call, hopacsota_system_call_end
  .globl hopacsota_system_call, hopacsota_system_call_end
hopacsota_system_call:
  .cfi_startproc
  mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9
  syscall
hopacsota_system_call_end:
  ret
  .cfi_endproc
  .popsection
)");
extern "C" long hopacsota_system_call(long, long, long, long, long, long, long);
extern "C" void hopacsota_system_call_end();

namespace hopacsota::threads {
namespace {

Block* mapped_block = nullptr;

bool contains(const char* text, const char* part) {
  for (; *text != '\0'; ++text) {
    std::size_t length = 0;
    while (part[length] != '\0' && part[length] == text[length]) ++length;
    if (part[length] == '\0') return true;
  }
  return false;
}

/// Another ThreadSanitizer runtime has interceptors of its own, and threads too.
void refuse_other_runtimes() {
  // One that is linked in exports its interceptors, and no program takes the address of this one.
  dl_find_object first{};
  _dl_find_object(dlsym(RTLD_DEFAULT, "pthread_tryjoin_np"), &first);
  const void* ours = &mapped_block;
  bool is_alone = ours >= first.dlfo_map_start && ours < first.dlfo_map_end;
  for (const link_map* module = first.dlfo_link_map; is_alone && (module = module->l_next) != nullptr;)
    is_alone = !contains(module->l_name, "libtsan") && !contains(module->l_name, "rt.tsan");
  if (is_alone) return;
  refuse(
      "it holds a sanitizer's runtime of its own. With Clang, link with -fsanitize=thread -shared-libsan; with GCC, "
      "leave out -static-libtsan");
}

/// The library is linked to be initialized first, so the C library does not know the environment yet. Nor can
/// another sanitizer start yet, so nothing on the way to refusing one calls a function that it intercepts.
[[gnu::constructor]] void announce_runtime(int /*count*/, char** /*arguments*/, char** environment) {
  if (environ == nullptr) environ = environment;
  serve_if_asked();
  block();
  refuse_other_runtimes();
}

}  // namespace

long system_call(long number, long first, long second, long third, long fourth, long fifth, long sixth) {
  return hopacsota_system_call(number, first, second, third, fourth, fifth, sixth);
}

std::uintptr_t system_call_address() { return reinterpret_cast<std::uintptr_t>(hopacsota_system_call_end); }

void* allocate(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) refuse("there is no memory for the scheduler's tables");
  return memory;
}

void* look_up_original(const char* name) {
  // Before glibc 2.36 a plain look-up finds their oldest layout. One that fails would allocate.
  const bool has_two_layouts = std::strncmp(name, "pthread_cond_", 13) == 0 && std::strstr(name, "clock") == nullptr;
  return has_two_layouts ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : dlsym(RTLD_NEXT, name);
}

Block& block() {
  if (mapped_block != nullptr) return *mapped_block;
  const long file = system_call(SYS_open, word_of(std::getenv(block_variable)), O_RDWR | O_CLOEXEC);
  const long address = system_call(SYS_mmap, 0, sizeof(Block), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (address < 0) {
    std::fputs("hopacsota threads: this process cannot reach the sweep that started it\n", stderr);
    system_call(SYS_exit_group, 126);
  }
  system_call(SYS_close, file);
  mapped_block = reinterpret_cast<Block*>(address);  // NOLINT(performance-no-int-to-ptr)
  mapped_block->summary.is_loaded = true;
  return *mapped_block;
}

void end_run(Ending ending) {
  Summary& summary = block().summary;
  summary.ending = ending;
  if (block().request.is_alone) {
    const char* cause = ending == Ending::deadlock ? "deadlock" : "livelock";
    dprintf(2, "hopacsota threads: %s\n", ending == Ending::refused ? summary.refusal.data() : cause);
    // A debugger stops here, with every thread where it waits.
    std::signal(SIGABRT, SIG_DFL);
    system_call(SYS_tkill, system_call(SYS_gettid), SIGABRT);
  }
  for (;;) system_call(SYS_exit_group, 125);
}

void refuse(const char* reason, const char* more) {
  auto& text = block().summary.refusal;
  std::size_t length = 0;
  for (const char* part : {reason, more}) {
    while (*part != '\0' && length + 1 < text.size()) text[length++] = *part++;
  }
  text[length] = '\0';
  end_run(Ending::refused);
}

}  // namespace hopacsota::threads
