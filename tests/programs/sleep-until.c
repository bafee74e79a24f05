/* With waits skipped, a day passes on its clock. Each deadline after that has been reached already.
 */
#include <loopscope.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/timerfd.h>
#include <time.h>

static void later(void *data) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &now, NULL);

  int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = now}, NULL);
  poll(&(struct pollfd){.fd = timer, .events = POLLIN}, 1, -1);

  clock_gettime(CLOCK_REALTIME, &now);
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  sem_timedwait(&semaphore, &now);
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  pthread_mutex_timedlock(&mutex, &now);
  ls_print("woke, and time() %s", time(NULL) >= now.tv_sec ? "agrees" : "differs");
}

int main(void) {
  ls_set_timeout(later, NULL, 24 * 60 * 60 * 1000);
  ls_run();
}
