/* Interposes the functions that wait until a given time, which the program has reckoned on its
 * own clock. */
#include "probe/process/clock.h"
#include "probe/process/interpose.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/timerfd.h>
#include <threads.h>

/* A condition variable or a timer keeps its clock to itself. But no machine has been up for as long
 * as the calendar has run. */
static clockid_t clock_of(const struct timespec *deadline) {
  return deadline->tv_sec > clock_real(CLOCK_REALTIME) / NS_PER_S / 2 ? CLOCK_REALTIME
                                                                      : CLOCK_MONOTONIC;
}

/* Defines a function whose parameters include `deadline`. */
#define INTERPOSE(name, parameters, ...)                                                           \
  EXPORTED int name parameters {                                                                   \
    return REAL(name)(__VA_ARGS__);                                                                \
  }

#define ON(id) ((struct timespec[]){clock_real_deadline(id, deadline)})
#define DEADLINE const struct timespec *deadline

INTERPOSE(sem_timedwait, (sem_t * lock, DEADLINE), lock, ON(CLOCK_REALTIME))
INTERPOSE(sem_clockwait, (sem_t * lock, clockid_t id, DEADLINE), lock, id, ON(id))
INTERPOSE(pthread_mutex_timedlock, (pthread_mutex_t * lock, DEADLINE), lock, ON(CLOCK_REALTIME))
INTERPOSE(pthread_mutex_clocklock, (pthread_mutex_t * lock, clockid_t id, DEADLINE), lock, id,
          ON(id))
INTERPOSE(pthread_rwlock_timedrdlock, (pthread_rwlock_t * lock, DEADLINE), lock, ON(CLOCK_REALTIME))
INTERPOSE(pthread_rwlock_timedwrlock, (pthread_rwlock_t * lock, DEADLINE), lock, ON(CLOCK_REALTIME))
INTERPOSE(pthread_cond_clockwait,
          (pthread_cond_t * condition, pthread_mutex_t *lock, clockid_t id, DEADLINE), condition,
          lock, id, ON(id))
INTERPOSE(cnd_timedwait, (cnd_t * condition, mtx_t *lock, DEADLINE), condition, lock,
          ON(CLOCK_REALTIME))
INTERPOSE(mtx_timedlock, (mtx_t * lock, DEADLINE), lock, ON(CLOCK_REALTIME))
INTERPOSE(clock_nanosleep, (clockid_t id, int flags, DEADLINE, struct timespec *left), id, flags,
          flags &TIMER_ABSTIME ? ON(id) : deadline, left)

EXPORTED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *lock, DEADLINE) {
  int status = REAL(pthread_cond_timedwait)(condition, lock, ON(clock_of(deadline)));
  /* On a busy machine a short wait can run out without the thread ever going to sleep. */
  if (status == ETIMEDOUT)
    clock_note_timeout();
  return status;
}

static struct itimerspec real_setting(const struct itimerspec *setting, bool is_absolute) {
  struct itimerspec real = *setting;
  const struct timespec *deadline = &setting->it_value;
  if (is_absolute && (deadline->tv_sec != 0 || deadline->tv_nsec != 0)) /* 0 disarms it */
    real.it_value = clock_real_deadline(clock_of(deadline), deadline);
  return real;
}

EXPORTED int timerfd_settime(int fd, int flags, const struct itimerspec *setting,
                             struct itimerspec *old) {
  struct itimerspec moved = real_setting(setting, flags & TFD_TIMER_ABSTIME);
  return REAL(timerfd_settime)(fd, flags, &moved, old);
}

EXPORTED int timer_settime(timer_t timer, int flags, const struct itimerspec *setting,
                           struct itimerspec *old) {
  struct itimerspec moved = real_setting(setting, flags & TIMER_ABSTIME);
  return REAL(timer_settime)(timer, flags, &moved, old);
}
