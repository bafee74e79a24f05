#include "probe/hold.h"

#include "probe/children.h"
#include "probe/clock.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOK_INTERVAL_NS = 20 * NS_PER_MS };

/* Any thread's, whether or not libuv knows of it. */
static bool has_socket(void) {
  g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
  for (const char *name; descriptors && (name = g_dir_read_name(descriptors)) != NULL;) {
    int fd = (int)strtol(name, NULL, 10);
    struct stat file;
    if (fd > STDERR_FILENO && fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode))
      return true;
  }
  return !descriptors; /* it has used up its descriptors */
}

void hold_if_wanted(struct channel *channel) {
  static int64_t next_look;
  if (!channel->wants_hold)
    return;
  int64_t start = clock_real(CLOCK_MONOTONIC);
  if (start < next_look)
    return;
  if (children_exist() || has_socket()) {
    next_look = start + LOOK_INTERVAL_NS;
    return;
  }
  channel_hold(channel);
  clock_excuse(clock_real(CLOCK_MONOTONIC) - start);
}
