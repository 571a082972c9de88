// The library that gives an unchanged program its peer's differences. It is preloaded on both
// peers, since a difference can be blamed only if the first peer is the same in every run.
#pragma once
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// In the order of PRELOADED in preload.ts.
enum Difference { LIBM, RANDOM, CLOCK, SORT, LOCALE, TIMEZONE, DIRECTORY_ORDER, MEMORY, THREADS, FTZ, DAZ };

// A file that the harness writes before each message.
struct Control {
  uint32_t differences, cores;
  double clock_rate, clock_offset_ms, clock_step_ms;
  uint32_t seed, tick;
  uint32_t timeline;  // 0 before the first match. Grows with each `create` and `restore`.
  uint32_t request;
  uint32_t traces_calls;
  int32_t directory_order;  // -1 is by name, 0 is backwards, and any other shuffles.
  uint32_t match, unused;  // Grows with each `create`.
  uint64_t output_inode;  // Set by the first process, which may be a script that starts the game.
};

void lockcheck_enter(uint32_t tick);
void lockcheck_pause(bool is_paused);

#pragma GCC visibility push(hidden)
extern volatile struct Control* control;
// False while the library itself is at work, and in the game's helper processes.
bool is_active(void);
bool differs(enum Difference);
void note_use(enum Difference, const char* function, const void* caller);
void report(const char* kind, const char* text, bool with_stack);
void start_heap(void);
uint64_t scramble(uint64_t);
void fill_with_entropy(void* bytes, size_t size);
#pragma GCC visibility pop

#define PER_THREAD static __thread __attribute__((tls_model("initial-exec")))
#define NOTE(difference, function) note_use(difference, function, __builtin_return_address(0))

// The function that this library hides.
#define REAL(name) ({ \
  static __typeof__(name)* real; \
  if (!real) real = (__typeof__(name)*)dlsym(RTLD_NEXT, #name); \
  real; \
})
