// Starts the library, and tells the harness of uses and crashes.
#include "preload.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

enum { FRAMES_MAX = 24, SLOTS = 256, USES_TRACED_IN_FULL = 1024 };
static const char* const NAMES[] = {"libm", "random", "clock", "sort", "locale", "timezone",
                                    "directory-order", "memory", "threads"};

volatile struct Control* control;
static char executable[4096];
PER_THREAD bool is_busy;

uint64_t scramble(uint64_t word) {
  word = (word ^ word >> 32) * 0x9e3779b97f4a7c15u;
  word = (word ^ word >> 29) * 0xbf58476d1ce4e5b9u;
  return word ^ word >> 32;
}

struct Stack {
  uintptr_t frames[FRAMES_MAX], digest;
  int count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context* context, void* target) {
  struct Stack* stack = target;
  int is_exact;  // Else it is a return address, which may belong to the next line.
  const uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
  stack->frames[stack->count++] = address - !is_exact;
  stack->digest = scramble(stack->digest + address);
  return stack->count < FRAMES_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The game may have moved its standard output, to keep its logs out of it.
static int find_output(void) {
  struct stat status;
  for (int file = STDOUT_FILENO; file < 256; file++) {
    if (fstat(file, &status) == 0 && status.st_ino == control->output_inode) return file;
  }
  return -1;
}

// A record goes among the answers, so that it keeps its place between two marks. Its brackets are
// bytes that JSON never holds.
static void write_record(const char* kind, const char* text, const struct Stack* stack) {
  char record[8192];
  int length = snprintf(record, sizeof record, "\x1e%s\t%s", kind, text);
  for (int index = 0; index < stack->count; index++) {
    Dl_info info;
    struct link_map* module;
    if (!dladdr1((void*)stack->frames[index], &info, (void**)&module, RTLD_DL_LINKMAP)) continue;
    if (module->l_ld == _DYNAMIC) continue;
    const char* path = *module->l_name ? module->l_name : executable;
    if (length + strlen(path) + 32 > sizeof record) break;
    length += sprintf(record + length, "\t%zx %s", (size_t)(stack->frames[index] - module->l_addr), path);
  }
  record[length++] = '\x1f';
  while (write(find_output(), record, length) < 0 && errno == EINTR) {}
}

void report(const char* kind, const char* text, bool with_stack) {
  struct Stack stack = {0};
  if (with_stack) _Unwind_Backtrace(add_frame, &stack);
  write_record(kind, text, &stack);
}

// Reports each distinct stack once a request. A caller that is very busy is sampled.
static void trace_use(enum Difference difference, const char* function, const void* caller) {
  PER_THREAD struct { uint32_t request, uses[SLOTS], digests[SLOTS]; } seen;
  if (seen.request != control->request) memset(&seen, 0, sizeof seen), seen.request = control->request;
  const uint32_t uses = seen.uses[scramble((uintptr_t)caller) % SLOTS]++;
  if (uses > USES_TRACED_IN_FULL && uses % 61 != 0) return;
  struct Stack stack = {0};
  _Unwind_Backtrace(add_frame, &stack);
  uint32_t* digest = &seen.digests[stack.digest % SLOTS];
  if (*digest == (uint32_t)stack.digest) return;
  *digest = (uint32_t)stack.digest;
  fflush(stdout);
  write_record(NAMES[difference], function, &stack);
}

void note_use(enum Difference difference, const char* function, const void* caller) {
  PER_THREAD uint32_t noted_in[THREADS + 1];
  if (!differs(difference)) return;
  const bool traces = control->traces_calls && caller;
  if (!traces && noted_in[difference] == control->timeline + 1) return;
  noted_in[difference] = control->timeline + 1;
  const int error = errno;
  is_busy = true;
  if (traces) trace_use(difference, function, caller);
  else report(NAMES[difference], function, false);
  is_busy = false;
  errno = error;
}

static void on_crash(int number) {
  is_busy = true;
  report("crash", "", true);
  raise(number);
}

static void watch_for_crashes(void) {
  static char spare_stack[1 << 17];  // For when the real one has overflowed.
  stack_t spare;
  if (sigaltstack(NULL, &spare) == 0 && spare.ss_flags & SS_DISABLE) {
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  }
  const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
    struct sigaction before, ours = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaction(numbers[index], NULL, &before);
    if (before.sa_handler == SIG_DFL) sigaction(numbers[index], &ours, NULL);
  }
}

// Threads that start later inherit the flags.
static void set_float_flags(bool ftz, bool daz) {
#if defined(__SSE2__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | (ftz ? 0x8000 : 0) | (daz ? 0x40 : 0));
#elif defined(__aarch64__)
  uint64_t flags;
  __asm__ volatile("mrs %0, fpcr" : "=r"(flags));
  __asm__ volatile("msr fpcr, %0" : : "r"(flags | (uint64_t)(ftz || daz) << 24));
#else
  if (ftz) report("unreached", "ftz", false);
  if (daz) report("unreached", "daz", false);
#endif
}

static void start(void) {
  const char* path = getenv("LOCKCHECK_CONTROL");
  if (!path || readlink("/proc/self/exe", executable, sizeof executable - 1) < 0) return;
  // An emulator's own clock and heap are not the game's, and its guest cannot load this library.
  if (strncmp(basename(executable), "qemu-", 5) == 0) return (void)unsetenv("LD_PRELOAD");
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  struct Control* shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  struct stat out;
  if (shared == MAP_FAILED || fstat(STDOUT_FILENO, &out) != 0) return;
  if (!shared->output_inode) shared->output_inode = out.st_ino;
  if (shared->output_inode != out.st_ino) return;
  control = shared;
  report("loaded", executable, false);
  watch_for_crashes();
  set_float_flags(shared->differences >> FTZ & 1, shared->differences >> DAZ & 1);
  start_heap();
}

// The game's own libraries start before this one does, so the first call starts it. A sanitizer
// calls even before the C library has its environment.
bool is_active(void) {
  static bool has_started;
  if (!has_started && environ) {
    const int error = errno;
    has_started = is_busy = true;
    start();
    is_busy = false;
    errno = error;
  }
  return control && !is_busy;
}

__attribute__((constructor)) static void start_at_the_latest(void) { is_active(); }

bool differs(enum Difference difference) { return is_active() && control->differences >> difference & 1; }

// A program that takes many requests in one message calls this before each.
void lockcheck_enter(uint32_t tick) {
  if (is_active()) control->tick = tick, control->request++;
}

// The header calls this around its own work, which then moves none of the game's addresses.
void lockcheck_pause(bool is_paused) { is_busy = is_paused; }
