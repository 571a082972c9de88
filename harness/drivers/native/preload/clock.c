// `clock`: both peers' clocks follow the tick. The second has another offset, rate and speed.
#include "preload.h"

#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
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

static volatile int64_t main_ns;
static int64_t tick_ns(void) { return control->tick * control->clock_rate * SECOND / 60; }

// A restore takes the date back to its tick. A monotonic clock goes on, and so leads by this much.
static int64_t lead_ns;
static void follow_timeline(void) {
  static uint32_t timeline, match;
  if (timeline == control->timeline) return;
  if (match != control->match) lead_ns = 0;
  else if (main_ns > tick_ns()) lead_ns += main_ns - tick_ns();
  timeline = control->timeline, match = control->match, main_ns = 0;
}

// Time since the match began. Each reading takes some, as the machine's speed decides.
static int64_t elapsed_ns(void) {
  follow_timeline();
  const int64_t real = real_ns(CLOCK_MONOTONIC);
  if (own.timeline != control->timeline) {
    own = (__typeof__(own)){control->timeline, -1, -1, .is_main = REAL(syscall)(SYS_gettid) == getpid()};
  }
  if (own.tick != control->tick) own.tick = control->tick, own.slowed_ns = 0;
  if (own.request != control->request) own.request = control->request, own.real_ns = real + SECOND;
  // A request that takes this long may be waiting for the clock, in a way that is not seen below.
  if (real > own.real_ns) own.ns += real - own.real_ns, own.real_ns = real;

  if (own.ns < tick_ns()) own.ns = tick_ns();
  if (own.ns < main_ns) own.ns = main_ns;
  // The delay of a tick is bounded, since a game may rightly give up on a machine that stands still.
  const int64_t delay = own.slowed_ns < 250 * MS ? control->clock_step_ms * MS : US;
  own.slowed_ns += delay;
  own.ns += delay;
  if (own.is_main) main_ns = own.ns;
  return own.ns;
}

static int64_t now_ns(bool is_date) {
  const int64_t elapsed = elapsed_ns(), offset_ms = control->clock_offset_ms;
  // Matches start after the program has, and their dates are spread over a year.
  if (!is_date) return (control->timeline ? 600 : 1) * SECOND + llabs(offset_ms) % 100003 * (MS + 7) + lead_ns + elapsed;
  return FIRST_DATE_S * SECOND + (offset_ms + (int64_t)(scramble(control->seed) % 31536000000u)) * MS + elapsed;
}

static int64_t read_clock(bool is_date, const char* function, const void* caller) {
  note_use(CLOCK, function, caller);
  return now_ns(is_date);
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

#if __GLIBC_PREREQ(2, 31)
typedef void* Zone;
#else
typedef struct timezone* Zone;
#endif
int gettimeofday(struct timeval* now, Zone zone) {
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
WAIT(unsigned, sleep, (unsigned seconds), (seconds), !result, seconds * SECOND)
WAIT(int, select, (int count, fd_set* in, fd_set* out, fd_set* odd, struct timeval* span), (count, in, out, odd, span),
     !result, span ? span->tv_sec * SECOND + span->tv_usec * US : 0)

#define SPAN const struct timespec* span
#define FOR_SPAN(name, parameters, arguments, has_ended) WAIT(int, name, parameters, arguments, has_ended, span ? nanoseconds(*span) : 0)
FOR_SPAN(thrd_sleep, (SPAN, struct timespec* left), (span, left), !result)
FOR_SPAN(ppoll, (struct pollfd* files, nfds_t count, SPAN, const sigset_t* mask), (files, count, span, mask), !result)
FOR_SPAN(pselect, (int count, fd_set* in, fd_set* out, fd_set* odd, SPAN, const sigset_t* mask), (count, in, out, odd, span, mask), !result)
FOR_SPAN(epoll_pwait2, (int file, struct epoll_event* events, int count, SPAN, const sigset_t* mask), (file, events, count, span, mask), !result)
FOR_SPAN(sigtimedwait, (const sigset_t* set, siginfo_t* info, SPAN), (set, info, span), result < 0 && errno == EAGAIN)
FOR_SPAN(semtimedop, (int set, struct sembuf* steps, size_t count, SPAN), (set, steps, count, span), result < 0 && errno == EAGAIN)

// Turns a deadline on a virtual clock into one on the real clock, and gives the time until then.
// Not every function is told which clock is meant, but a date is far larger than an uptime.
static int64_t make_real(const struct timespec** deadline, struct timespec* real) {
  const struct timespec* volatile given = *deadline;  // Some are declared as never null, but may be.
  if (!given || !is_active()) return 0;
  const bool is_date = (*deadline)->tv_sec > FIRST_DATE_S / 2;
  const int64_t left = nanoseconds(**deadline) - now_ns(is_date), length = left > 0 ? left : 0;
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
UNTIL(pthread_rwlock_timedrdlock, (pthread_rwlock_t* lock, END), (lock, end))
UNTIL(pthread_rwlock_timedwrlock, (pthread_rwlock_t* lock, END), (lock, end))
UNTIL(pthread_timedjoin_np, (pthread_t thread, void** value, END), (thread, value, end))
UNTIL(pthread_clockjoin_np, (pthread_t thread, void** value, clockid_t clock, END), (thread, value, clock, end))
UNTIL(mq_timedsend, (mqd_t queue, const char* bytes, size_t size, unsigned rank, END), (queue, bytes, size, rank, end))
UNTIL(sem_timedwait, (sem_t* semaphore, END), (semaphore, end))
UNTIL(sem_clockwait, (sem_t* semaphore, clockid_t clock, END), (semaphore, clock, end))
WAIT(ssize_t, mq_timedreceive, (mqd_t queue, char* bytes, size_t size, unsigned* rank, END), (queue, bytes, size, rank, end),
     result < 0 && errno == ETIMEDOUT, REAL_END)
WAIT(int, cnd_timedwait, (cnd_t* on, mtx_t* lock, END), (on, lock, end), result == thrd_timedout, REAL_END)
WAIT(int, mtx_timedlock, (mtx_t* lock, END), (lock, end), result == thrd_timedout, REAL_END)
WAIT(int, clock_nanosleep, (clockid_t clock, int flags, END, struct timespec* left), (clock, flags, end, left),
     !result, flags & TIMER_ABSTIME ? REAL_END : nanoseconds(*end))

// Before glibc 2.36, dlsym gives a function's oldest version, which is for another layout of its arguments.
#define REAL_SINCE(version, name) ({ \
  static __typeof__(name)* newer; \
  if (!newer && !__GLIBC_PREREQ(2, 36)) newer = (__typeof__(name)*)dlvsym(RTLD_NEXT, #name, version); \
  newer ?: REAL(name); \
})

int pthread_cond_timedwait(pthread_cond_t* on, pthread_mutex_t* lock, END) {
  const int64_t length = REAL_END;
  const int result = REAL_SINCE("GLIBC_2.3.2", pthread_cond_timedwait)(on, lock, end);
  if (result == ETIMEDOUT) own.ns += length;
  return result;
}

// A time of zero stops a timer.
static const struct itimerspec* real_alarm(bool is_deadline, const struct itimerspec* alarm, struct itimerspec* real) {
  if (!is_deadline || !nanoseconds(alarm->it_value)) return alarm;
  *real = *alarm;
  make_real(&(const struct timespec*){&alarm->it_value}, &real->it_value);
  return real;
}
#define REAL_ALARM(flag) real_alarm(flags & flag, alarm, &(struct itimerspec){0})

int timerfd_settime(int timer, int flags, const struct itimerspec* alarm, struct itimerspec* before) {
  return REAL(timerfd_settime)(timer, flags, REAL_ALARM(TFD_TIMER_ABSTIME), before);
}

int timer_settime(timer_t timer, int flags, const struct itimerspec* alarm, struct itimerspec* before) {
  return REAL_SINCE("GLIBC_2.3.3", timer_settime)(timer, flags, REAL_ALARM(TIMER_ABSTIME), before);
}

// Older headers lack these two.
enum { LOCK_PI2 = 13, SYS_FUTEX_WAITV = 449 };

// The standard libraries of C++ and Rust make some calls by number.
long syscall(long number, ...) {
  long word[6];
  va_list list;
  va_start(list, number);
  for (int index = 0; index < 6; index++) word[index] = va_arg(list, long);
  va_end(list);
  END = (void*)word[3];
  const int wait = number == SYS_futex && end ? word[1] & FUTEX_CMD_MASK : -1;
  const bool has_deadline = wait == FUTEX_WAIT_BITSET || wait == FUTEX_WAIT_REQUEUE_PI || wait == FUTEX_LOCK_PI ||
                            wait == LOCK_PI2 || number == SYS_FUTEX_WAITV;
  const int64_t length = has_deadline ? REAL_END : wait == FUTEX_WAIT ? nanoseconds(*end) : 0;
  const long result = REAL(syscall)(number, word[0], word[1], word[2], end, word[4], word[5]);
  if (result < 0 && errno == ETIMEDOUT) own.ns += length;
  if (number == SYS_getrandom && result > 0 && is_active()) {
    NOTE(RANDOM, "getrandom");
    fill_with_entropy((void*)word[0], result);
  }
  return result;
}
