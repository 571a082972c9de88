// `random`: another algorithm behind rand, and other entropy, which both peers draw from the tick.
#include "preload.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// These keep their real state, so that a seed, and a draw that only one peer makes, still count.
#define SEEDED(Result, name, parameters, arguments) \
  Result name parameters { \
    const Result drawn = REAL(name) arguments; \
    NOTE(RANDOM, #name); \
    return differs(RANDOM) ? (Result)(scramble(drawn + 1u) & RAND_MAX) : drawn; \
  }
SEEDED(int, rand, (void), ())
SEEDED(int, rand_r, (unsigned* state), (state))
SEEDED(long, random, (void), ())

void fill_with_entropy(void* bytes, size_t size) {
  static uint32_t timeline, tick, draws;
  if (timeline != control->timeline || tick != control->tick) {
    timeline = control->timeline, tick = control->tick, draws = 0;
  }
  const uint64_t stream = scramble((uint64_t)control->seed << 32 | tick << 2 | (timeline > 0) << 1 | differs(RANDOM));
  for (size_t at = 0; at < size; at += 8) {
    const uint64_t word = scramble(stream + __atomic_add_fetch(&draws, 1, __ATOMIC_RELAXED));
    memcpy((char*)bytes + at, &word, size - at < 8 ? size - at : 8);
  }
}

// The real function runs first, to check its arguments.
#define ENTROPY(Result, name, shown, parameters, arguments, is_drawn, bytes, size) \
  Result name parameters { \
    Result result = REAL(name) arguments; \
    if (is_active() && (is_drawn)) NOTE(RANDOM, shown), fill_with_entropy(bytes, size); \
    return result; \
  }

static bool is_random_device(int file) {
  struct stat status;
  if (file <= STDERR_FILENO || fstat(file, &status) != 0 || !S_ISCHR(status.st_mode)) return false;
  return status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9);
}

ENTROPY(ssize_t, getrandom, "getrandom", (void* to, size_t size, unsigned flags), (to, size, flags), result > 0, to, result)
ENTROPY(int, getentropy, "getentropy", (void* to, size_t size), (to, size), result == 0, to, size)
ENTROPY(ssize_t, read, "/dev/urandom", (int file, void* to, size_t size), (file, to, size),
        result > 0 && is_random_device(file), to, result)
ENTROPY(size_t, fread, "/dev/urandom", (void* to, size_t size, size_t count, FILE* file), (to, size, count, file),
        is_random_device(file->_fileno), to, result * size)
uint32_t arc4random(void);
ENTROPY(uint32_t, arc4random, "arc4random", (void), (), true, &result, sizeof result)

// std::random_device of libstdc++, which may ask the processor and not the C library. That of
// libc++ uses one of the above.
unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
  unsigned drawn;
  if (!is_active()) return REAL(_ZNSt13random_device9_M_getvalEv)(device);
  NOTE(RANDOM, "std::random_device");
  fill_with_entropy(&drawn, sizeof drawn);
  return drawn;
}
