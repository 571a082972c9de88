// `sort`, `locale`, `timezone`, `directory-order` and `threads`.
#include "preload.h"

#include <dirent.h>
#include <langinfo.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

// C leaves the order of equal items open, and glibc keeps it.
static void reverse(char* items, size_t count, size_t size) {
  for (char *low = items, *high = items + (count - 1) * size; low < high; low += size, high -= size) {
    for (size_t at = 0; at < size; at++) {
      const char byte = low[at];
      low[at] = high[at], high[at] = byte;
    }
  }
}

#define SORT_WITH(name, parameters, arguments) \
  void name parameters { \
    if (count > 1 && differs(SORT)) NOTE(SORT, #name), reverse(items, count, size); \
    REAL(name) arguments; \
  }
SORT_WITH(qsort, (void* items, size_t count, size_t size, __compar_fn_t order), (items, count, size, order))
SORT_WITH(qsort_r, (void* items, size_t count, size_t size, __compar_d_fn_t order, void* context),
          (items, count, size, order, context))

// The variables TZ and LC_ALL make these differ. They are wrapped to find the line.
#define WATCH(difference, is_met, Result, name, parameters, arguments) \
  Result name parameters { \
    if (differs(difference) && (is_met)) NOTE(difference, #name); \
    return REAL(name) arguments; \
  }
#define MISREADS (*nl_langinfo(RADIXCHAR) != '.' && text[strspn(text, " +-0123456789")] == '.')
WATCH(TIMEZONE, true, struct tm*, localtime, (const time_t* time), (time))
WATCH(TIMEZONE, true, struct tm*, localtime_r, (const time_t* time, struct tm* parts), (time, parts))
WATCH(TIMEZONE, true, time_t, mktime, (struct tm* parts), (parts))
WATCH(TIMEZONE, true, char*, ctime, (const time_t* time), (time))
WATCH(LOCALE, *setlocale(LC_COLLATE, NULL) != 'C', int, strcoll, (const char* one, const char* two), (one, two))
WATCH(LOCALE, MISREADS, double, strtod, (const char* text, char** end), (text, end))
WATCH(LOCALE, MISREADS, float, strtof, (const char* text, char** end), (text, end))
WATCH(LOCALE, MISREADS, double, atof, (const char* text), (text))

// LOCPATH hides the machine's own archive of locales, so it is set only for a second try.
#define LOAD_LOCALE(Result, name, parameters, arguments) \
  Result name parameters { \
    const char *folder = getenv("LOCKCHECK_LOCALES"), *peers = getenv("LC_ALL"); \
    if (locale && (!*locale || (peers && strcmp(locale, peers) == 0))) NOTE(LOCALE, &#name[strspn(#name, "_")]); \
    Result result = REAL(name) arguments; \
    if (result || !folder || getenv("LOCPATH")) return result; \
    setenv("LOCPATH", folder, true); \
    result = REAL(name) arguments; \
    unsetenv("LOCPATH"); \
    return result; \
  }
LOAD_LOCALE(char*, setlocale, (int category, const char* locale), (category, locale))
LOAD_LOCALE(locale_t, newlocale, (int mask, const char* locale, locale_t base), (mask, locale, base))
LOAD_LOCALE(locale_t, __newlocale, (int mask, const char* locale, locale_t base), (mask, locale, base))

// A folder is read whole, and handed out in the peer's order.
static struct Listing {
  DIR* folder;
  struct dirent64* entries;
  size_t count, given;
  struct Listing* next;
}* listings;
static pthread_mutex_t listings_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t rank_of(const char* name) {
  uint64_t rank = control->directory_order;
  while (control->directory_order > 0 && *name) rank = scramble(rank + *name++);
  return rank;
}

static int in_order(const void* first, const void* second) {
  const char *one = ((const struct dirent64*)first)->d_name, *two = ((const struct dirent64*)second)->d_name;
  if (rank_of(one) != rank_of(two)) return rank_of(one) < rank_of(two) ? -1 : 1;
  return control->directory_order == 0 ? strcmp(two, one) : strcmp(one, two);
}

static struct Listing* take_listing(DIR* folder) {
  pthread_mutex_lock(&listings_lock);
  struct Listing** link = &listings;
  while (*link && (*link)->folder != folder) link = &(*link)->next;
  struct Listing* listing = *link;
  if (listing) *link = listing->next;
  pthread_mutex_unlock(&listings_lock);
  return listing;
}

static struct dirent64* next_entry(DIR* folder, const void* caller) {
  if (!is_active()) return REAL(readdir64)(folder);
  struct Listing* listing = take_listing(folder);
  if (!listing) {
    listing = calloc(1, sizeof *listing);
    listing->folder = folder;
    for (struct dirent64* entry; (entry = REAL(readdir64)(folder)); listing->count++) {
      if (listing->count % 64 == 0) listing->entries = realloc(listing->entries, (listing->count + 64) * sizeof *entry);
      memcpy(&listing->entries[listing->count], entry, offsetof(struct dirent64, d_name) + strlen(entry->d_name) + 1);
    }
    if (listing->count > 1) REAL(qsort)(listing->entries, listing->count, sizeof *listing->entries, in_order);
    note_use(DIRECTORY_ORDER, "readdir", caller);
  }
  pthread_mutex_lock(&listings_lock);
  listing->next = listings, listings = listing;
  struct dirent64* entry = listing->given < listing->count ? &listing->entries[listing->given++] : NULL;
  pthread_mutex_unlock(&listings_lock);
  return entry;
}

static void forget(DIR* folder) {
  struct Listing* listing = take_listing(folder);
  if (listing) free(listing->entries), free(listing);
}

struct dirent* readdir(DIR* folder) {
  struct dirent64* entry = next_entry(folder, __builtin_return_address(0));
  if (!entry || sizeof(struct dirent) == sizeof *entry) return (struct dirent*)entry;
  // A 32-bit program's entry has narrower numbers.
  struct dirent narrow = {.d_ino = entry->d_ino, .d_reclen = sizeof narrow, .d_type = entry->d_type};
  strcpy(narrow.d_name, entry->d_name);
  return memcpy(entry, &narrow, offsetof(struct dirent, d_name) + strlen(narrow.d_name) + 1);
}
struct dirent64* readdir64(DIR* folder) { return next_entry(folder, __builtin_return_address(0)); }
void rewinddir(DIR* folder) { forget(folder), REAL(rewinddir)(folder); }
int closedir(DIR* folder) { return forget(folder), REAL(closedir)(folder); }

#define CORES(function) (NOTE(THREADS, function), control->cores)
int get_nprocs(void) { return is_active() ? (int)CORES("get_nprocs") : REAL(get_nprocs)(); }
long sysconf(int name) {
  // The header asks for the library's functions by these two names.
  if (name == 0x4c430001) return (long)lockcheck_enter;
  if (name == 0x4c430002) return (long)lockcheck_pause;
  return name == _SC_NPROCESSORS_ONLN && is_active() ? CORES("sysconf") : REAL(sysconf)(name);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t* set) {
  const int result = REAL(sched_getaffinity)(process, size, set);
  if (result != 0 || !is_active()) return result;
  // The real cores come first, since the game may pin its threads to what it is told.
  for (size_t core = 0, wanted = CORES("sched_getaffinity"); core < size * 8; core++) {
    if (CPU_ISSET_S(core, size, set) && wanted > 0) wanted--;
    else CPU_CLR_S(core, size, set);
  }
  for (size_t core = 0; core < size * 8 && (unsigned)CPU_COUNT_S(size, set) < control->cores; core++) {
    CPU_SET_S(core, size, set);
  }
  return result;
}
