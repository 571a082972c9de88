// `memory`: new blocks are zero and ascend on the first peer, and are filled and descend on the
// second. A block never goes into a gap, so earlier matches change neither contents nor order.
#include "preload.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Larger blocks come from the C library, since fresh pages for each would be slow.
enum { BLOCK_MAX = 32 << 10, FILLED_MAX = 16 << 20, LIVE = 0x11fe, NEW_BYTE = 0x45, FREED_BYTE = 0x5d };
// A 32-bit program has no more room, and an emulator keeps a record of each page.
#ifdef SMALL_ARENA
static const size_t ARENA_START = 0x60000000, ARENA_SIZE = (size_t)1 << 30;
#else
static const size_t ARENA_START = (size_t)1 << 44, ARENA_SIZE = (size_t)1 << 38;
#endif

struct Header {
  _Alignas(16) uint32_t size;
  uint32_t span, state;
};

static char* arena;
static size_t used, page_size;
static uint32_t* freed_of_page;
static bool is_own_heap, is_second;
static volatile bool is_called;

static void* reserve(void* place, size_t size) {
  void* start = mmap(place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
  madvise(start, size, MADV_NOHUGEPAGE);
  madvise(start, size, MADV_DONTDUMP);
  return start;
}

static bool gets_calls(void) {
  is_called = false;
  void* block = ((__typeof__(malloc)*)dlsym(RTLD_DEFAULT, "malloc"))(1);
  ((__typeof__(free)*)dlsym(RTLD_DEFAULT, "free"))(block);
  return is_called;
}

static bool is_in_module_of(const void* function, const void* other) {
  Dl_info one, two;
  return dladdr(function, &one) && dladdr(other, &two) && one.dli_fbase == two.dli_fbase;
}

void start_heap(void) {
  is_second = control->differences >> MEMORY & 1;
  page_size = getpagesize();
  // A sanitizer, or an allocator that the game brings, must see every block.
  if (is_in_module_of(REAL(malloc), dlsym(RTLD_NEXT, "gnu_get_libc_version")) && gets_calls()) {
    freed_of_page = reserve(NULL, ARENA_SIZE / page_size * sizeof *freed_of_page);
    // At a fixed place, so that a hash of an address is the same in every run.
    if (freed_of_page) arena = reserve((void*)ARENA_START, ARENA_SIZE);
  }
  is_own_heap = arena;
  if (!is_own_heap) report("unreached", "memory", false);
}

static struct Header* header_of(void* block) {
  return arena && (uintptr_t)block - (uintptr_t)arena < ARENA_SIZE ? (struct Header*)block - 1 : NULL;
}

static bool is_on(void) { return is_active() && is_own_heap; }

// The second peer's gaps are uneven, since a mirror image would fill a hash table in the same way.
static size_t gap(void) {
  static size_t timeline, used_before;
  if (timeline != control->timeline || used < used_before) timeline = control->timeline, used_before = used;
  return is_second ? scramble(used - used_before) % 8 * 16 : 0;
}

static void* allocate(size_t size, size_t alignment) {
  if (size > BLOCK_MAX || alignment > sizeof(struct Header) || used > ARENA_SIZE / 2) return NULL;
  const size_t span = sizeof(struct Header) + (size ? (size + 15) / 16 * 16 : 16) + gap();
  const size_t before = __atomic_fetch_add(&used, span, __ATOMIC_ACQ_REL);
  struct Header* header = (struct Header*)(arena + (is_second ? ARENA_SIZE - before - span : before));
  *header = (struct Header){size, span, LIVE};
  return header + 1;
}

static void* fill(void* block, size_t from, size_t size) {
  if (is_second) note_use(MEMORY, "malloc", NULL);
  if (size > FILLED_MAX) size = FILLED_MAX;
  if (block && from < size) memset((char*)block + from, is_second ? NEW_BYTE : 0, size - from);
  return block;
}

void* malloc(size_t size) {
  if (!is_on()) return is_called = true, REAL(malloc)(size);
  return fill(allocate(size, 1) ?: REAL(malloc)(size), 0, size);
}

void* aligned_alloc(size_t alignment, size_t size) {
  if (!is_on()) return REAL(aligned_alloc)(alignment, size);
  return fill(allocate(size, alignment) ?: REAL(aligned_alloc)(alignment, size), 0, size);
}

int posix_memalign(void** block, size_t alignment, size_t size) {
  const int error = REAL(posix_memalign)(block, alignment, size);
  if (!error && is_on()) fill(*block, 0, size);
  return error;
}

// dlsym itself may call these two, and can do without them.
PER_THREAD volatile bool is_looking_up;
#define REAL_ALONE(name) ({ is_looking_up = true; __typeof__(name)* found = REAL(name); is_looking_up = false; found; })

void* calloc(size_t count, size_t each) {
  if (is_looking_up) return NULL;
  size_t size;
  void* block = is_on() && !__builtin_mul_overflow(count, each, &size) ? allocate(size, 1) : NULL;
  return block ? memset(block, 0, size) : REAL_ALONE(calloc)(count, each);
}

void free(void* block) {
  if (!block || is_looking_up) return;
  struct Header* header = header_of(block);
  if (!header) return REAL_ALONE(free)(block);
  if (header->state != LIVE) {
    static const char complaint[] = "free(): the block was freed before, or its header is overwritten\n";
    (void)!write(STDERR_FILENO, complaint, sizeof complaint - 1);
    abort();
  }
  header->state = 0;
  if (is_second) memset(block, FREED_BYTE, header->size);
  const size_t span = header->span, start = (char*)header - arena, end = start + span;
  // The newest block is taken back, which keeps short-lived ones cheap.
  size_t top = is_second ? ARENA_SIZE - start : end;
  if (__atomic_compare_exchange_n(&used, &top, top - span, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) return;
  for (size_t page = start & -page_size; page < end; page += page_size) {
    const size_t part = (end < page + page_size ? end : page + page_size) - (start > page ? start : page);
    const size_t freed = __atomic_add_fetch(&freed_of_page[page / page_size], part, __ATOMIC_ACQ_REL);
    if (freed == page_size) madvise(arena + page, page_size, MADV_DONTNEED);
  }
}

size_t malloc_usable_size(void* block) {
  return header_of(block) ? header_of(block)->size : REAL(malloc_usable_size)(block);
}

void* realloc(void* block, size_t size) {
  if (!block) return malloc(size);
  if (!header_of(block)) {
    if (!is_on()) return REAL(realloc)(block, size);
    const size_t before = malloc_usable_size(block);
    return fill(REAL(realloc)(block, size), before, size);
  }
  const size_t before = header_of(block)->size;
  void* moved = size ? malloc(size) : NULL;
  if (moved) memcpy(moved, block, before < size ? before : size);
  if (moved || !size) free(block);
  return moved;
}
