// `clock`: both peers' clocks follow the tick. The second has another offset, rate and speed.
#include "preload.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const int64_t US = 1000, MS = 1000000, SECOND = 1000000000, FIRST_DATE_S = 1704110400;

static int64_t nanoseconds(struct timespec time) {
  return time.tv_sec > INT64_MAX / 2 / SECOND ? INT64_MAX / 2 : time.tv_sec * SECOND + time.tv_nsec;
}
static struct timespec timespec_of(int64_t ns) { return (struct timespec){ns / SECOND, ns % SECOND}; }

static int64_t real_ns(clockid_t clock) {
  struct timespec now;
  REAL(clock_gettime)(clock, &now);
  return nanoseconds(now);
}

// Each thread has its own, so that one which only logs cannot move the game's.
PER_THREAD struct {
  uint32_t timeline, tick, request;
  int64_t ns, slowed_ns, real_ns;
  bool is_main;
} own = {.timeline = -1};

// Time since the match began. Each reading takes some, as the machine's speed decides.
static int64_t elapsed_ns(void) {
  static volatile int64_t main_ns;
  static volatile uint32_t main_timeline;
  const int64_t real = real_ns(CLOCK_MONOTONIC);
  if (own.timeline != control->timeline) {
    own = (__typeof__(own)){control->timeline, -1, -1, .is_main = REAL(syscall)(SYS_gettid) == getpid()};
  }
  if (own.tick != control->tick) own.tick = control->tick, own.slowed_ns = 0;
  if (own.request != control->request) own.request = control->request, own.real_ns = real + SECOND;
  // A request that takes this long may be waiting for the clock, in a way that is not seen below.
  if (real > own.real_ns) own.ns += real - own.real_ns, own.real_ns = real;

  const int64_t tick_ns = own.tick * control->clock_rate * SECOND / 60;
  if (own.ns < tick_ns) own.ns = tick_ns;
  if (main_timeline == own.timeline && own.ns < main_ns) own.ns = main_ns;
  // The delay of a tick is bounded, since a game may rightly give up on a machine that stands still.
  const int64_t delay = own.slowed_ns < 250 * MS ? control->clock_step_ms * MS : US;
  own.slowed_ns += delay;
  own.ns += delay;
  if (own.is_main) main_ns = own.ns, main_timeline = own.timeline;
  return own.ns;
}

static int64_t start_ns(bool is_date) {
  const int64_t offset_ms = control->clock_offset_ms;
  // Matches start after the program has, and their dates are spread over a year.
  if (!is_date) return (control->timeline ? 600 : 1) * SECOND + llabs(offset_ms) % 100003 * (MS + 7);
  return FIRST_DATE_S * SECOND + (offset_ms + (int64_t)(scramble(control->seed) % 31536000000u)) * MS;
}

static int64_t read_clock(bool is_date, const char* function, const void* caller) {
  note_use(CLOCK, function, caller);
  return start_ns(is_date) + elapsed_ns();
}
#define READ(is_date) read_clock(is_date, __func__, __builtin_return_address(0))

int clock_gettime(clockid_t clock, struct timespec* now) {
  const int result = REAL(clock_gettime)(clock, now);
  const bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  if (result == 0 && is_active()) *now = timespec_of(READ(is_date));
  return result;
}

int timespec_get(struct timespec* now, int base) {
  const int result = REAL(timespec_get)(now, base);
  if (result && is_active()) *now = timespec_of(READ(base == TIME_UTC));
  return result;
}

int gettimeofday(struct timeval* now, void* zone) {
  const int result = REAL(gettimeofday)(now, zone);
  struct timeval* volatile target = now;  // Declared as never null, but may be.
  if (!target || !is_active()) return result;
  const int64_t ns = READ(true);
  *target = (struct timeval){ns / SECOND, ns % SECOND / US};
  return result;
}

time_t time(time_t* target) {
  const time_t now = is_active() ? READ(true) / SECOND : REAL(time)(NULL);
  if (target) *target = now;
  return now;
}

clock_t clock(void) { return is_active() ? READ(false) / (SECOND / CLOCKS_PER_SEC) : REAL(clock)(); }

// Waits are real. One that runs its course moves the thread's clock on by its length.
#define WAIT(Result, name, parameters, arguments, has_ended, length_ns) \
  Result name parameters { \
    const int64_t length = length_ns; \
    const Result result = REAL(name) arguments; \
    if (is_active() && (has_ended)) own.ns += length; \
    return result; \
  }
WAIT(int, nanosleep, (const struct timespec* span, struct timespec* left), (span, left), !result, nanoseconds(*span))
WAIT(int, usleep, (useconds_t us), (us), !result, us * US)
WAIT(int, poll, (struct pollfd* files, nfds_t count, int ms), (files, count, ms), !result, ms * MS)
WAIT(int, epoll_wait, (int file, struct epoll_event* events, int count, int ms), (file, events, count, ms), !result, ms * MS)
WAIT(int, epoll_pwait, (int file, struct epoll_event* events, int count, int ms, const sigset_t* mask),
     (file, events, count, ms, mask), !result, ms * MS)

// Turns a deadline on a virtual clock into one on the real clock, and gives the time until then.
// Not every function is told which clock is meant, but a date is far larger than an uptime.
static int64_t make_real(const struct timespec** deadline, struct timespec* real) {
  if (!is_active()) return 0;
  const bool is_date = (*deadline)->tv_sec > FIRST_DATE_S / 2;
  const int64_t left = nanoseconds(**deadline) - start_ns(is_date) - elapsed_ns(), length = left > 0 ? left : 0;
  *real = timespec_of(real_ns(is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC) + length);
  *deadline = real;
  return length;
}
#define REAL_END make_real(&end, &(struct timespec){0})
#define END const struct timespec* end
#define UNTIL(name, parameters, arguments) \
  WAIT(int, name, parameters, arguments, (result < 0 ? errno : result) == ETIMEDOUT, REAL_END)

UNTIL(pthread_cond_clockwait, (pthread_cond_t* on, pthread_mutex_t* lock, clockid_t clock, END), (on, lock, clock, end))
UNTIL(pthread_mutex_timedlock, (pthread_mutex_t* lock, END), (lock, end))
UNTIL(pthread_mutex_clocklock, (pthread_mutex_t* lock, clockid_t clock, END), (lock, clock, end))
UNTIL(pthread_rwlock_clockrdlock, (pthread_rwlock_t* lock, clockid_t clock, END), (lock, clock, end))
UNTIL(pthread_rwlock_clockwrlock, (pthread_rwlock_t* lock, clockid_t clock, END), (lock, clock, end))
UNTIL(sem_timedwait, (sem_t* semaphore, END), (semaphore, end))
UNTIL(sem_clockwait, (sem_t* semaphore, clockid_t clock, END), (semaphore, clock, end))
WAIT(int, clock_nanosleep, (clockid_t clock, int flags, END, struct timespec* left), (clock, flags, end, left),
     !result, flags & TIMER_ABSTIME ? REAL_END : nanoseconds(*end))

int pthread_cond_timedwait(pthread_cond_t* on, pthread_mutex_t* lock, END) {
  static __typeof__(pthread_cond_timedwait)* real;
  // Before glibc 2.36, dlsym gives a version that is for another layout of the condition.
  if (!real && !__GLIBC_PREREQ(2, 36)) real = (__typeof__(real))dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.2");
  if (!real) real = REAL(pthread_cond_timedwait);
  const int64_t length = REAL_END;
  const int result = real(on, lock, end);
  if (result == ETIMEDOUT) own.ns += length;
  return result;
}

// The standard libraries of C++ and Rust make some calls by number.
long syscall(long number, ...) {
  long word[6];
  va_list list;
  va_start(list, number);
  for (int index = 0; index < 6; index++) word[index] = va_arg(list, long);
  va_end(list);
  END = (void*)word[3];
  const int wait = number == SYS_futex && end ? word[1] & FUTEX_CMD_MASK : -1;
  const int64_t length = wait == FUTEX_WAIT_BITSET ? REAL_END : wait == FUTEX_WAIT ? nanoseconds(*end) : 0;
  const long result = REAL(syscall)(number, word[0], word[1], word[2], end, word[4], word[5]);
  if (result < 0 && errno == ETIMEDOUT) own.ns += length;
  if (number == SYS_getrandom && result > 0 && is_active()) {
    NOTE(RANDOM, "getrandom");
    fill_with_entropy((void*)word[0], result);
  }
  return result;
}
